//! Homes that outlive a build: upgrades of views and runtime tables, and writes that cannot be stored.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use wakeline_core::kernel::TRAIL_FILE;
use wakeline_core::{Caller, Progress, Wakeline};
use wakeline_host::System;

#[test]
fn a_hurried_door_leaves_an_upgrade_to_a_patient_one() -> Result<(), Box<dyn Error>> {
    let home = tempfile::tempdir()?;
    let hurried = Wakeline::open_within(home.path(), Arc::new(System), Duration::ZERO)?;
    let status =
        |app: &Wakeline| app.dispatch(&Caller::Operator, "status", json!({}), &Progress::default());
    status(&hurried)?;

    rusqlite::Connection::open(home.path().join(TRAIL_FILE))?
        .execute("UPDATE state SET fold_version = 1", [])?;
    assert!(status(&hurried).is_err_and(|error| error.message.contains("up to date")));
    status(&Wakeline::open(home.path(), Arc::new(System))?)?;
    status(&hurried)?;
    Ok(())
}

/// The kernel on its own, under a product of one concept.
mod toy {
    use std::path::Path;

    use rusqlite::Connection;
    use wakeline_core::Receipt;
    use wakeline_core::kernel::prelude::*;
    use wakeline_core::kernel::{Admission, Fault, Gatekeeper, Identity, Product};

    use super::{Arc, Caller, Duration, Progress, System, TRAIL_FILE, Wakeline};

    type Outcome<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

    const CREATE: &str = "CREATE TABLE pins (name TEXT NOT NULL)";
    /// SQLite refuses to add a column twice, so a step that ran again would fail the call.
    const ADD_WEIGHT: &str = "ALTER TABLE pins ADD COLUMN weight INTEGER NOT NULL DEFAULT 7";
    const ADD_PIN: &str = "INSERT INTO pins (name) VALUES ('kept')";

    static OLDER: Product = Product::new(&[&Pins { steps: &[CREATE] }], &(), &Guests, 1, 1);
    static NEWER: Product =
        Product::new(&[&Pins { steps: &[CREATE, ADD_WEIGHT] }], &(), &Guests, 1, 1);

    struct Pins {
        steps: &'static [&'static str],
    }

    impl Concept for Pins {
        fn kinds(&self) -> Vec<KindInfo> {
            vec![KindInfo::of::<Noticed>()]
        }

        fn views(&self) -> &'static str {
            "CREATE TABLE view.notices (seq INTEGER PRIMARY KEY)"
        }

        fn migrations(&self) -> Option<Migrations> {
            Some(Migrations { name: "pins", steps: self.steps })
        }
    }

    struct Guests;

    impl Gatekeeper for Guests {
        fn admit(&self, _: &Reader, _: &Caller) -> Result<Admission> {
            Ok(Admission { identity: Identity::Guest, is_live: false, is_unratified: false })
        }

        fn check_fence(&self, _: &Writer, _: &PeerId, _: i64) -> Result<()> {
            Err(Code::Denied.because("there are no peers"))
        }

        fn operator(&self, _: &Writer) -> Result<OperatorId> {
            Err(Code::Denied.because("there is no operator"))
        }
    }

    #[derive(Serialize, Deserialize)]
    struct Noticed {}

    impl Kind for Noticed {
        const NAME: &str = "pin.noticed";
        type Subject = Id;
        type Body = Empty;

        fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
            Told::new("noticed", "")
        }
    }

    /// A read that appends an event and runs `sql` on the side. It answers with the event's seq.
    #[derive(Args, Deserialize, JsonSchema)]
    struct Notice {
        sql: String,
    }

    impl Operation for Notice {
        const NAME: &str = "notice";
        const ACCESS: Access = Access::Read;
        const EXAMPLE: &str = "notice SQL";
        type Data = Option<Seq>;

        fn run(self, call: &Call) -> Result<Option<Seq>> {
            call.write_beside_read(|writer| {
                let seq = writer.append(Draft::new(&Id::team(), Noticed {}, Empty {}))?;
                writer.execute(&self.sql, [])?;
                Ok(seq)
            })
        }
    }

    /// Lists each pin as `NAME WEIGHT`.
    #[derive(Args, Deserialize, JsonSchema)]
    struct List {
        #[arg(long)]
        rebuild_first: bool,
    }

    impl Operation for List {
        const NAME: &str = "list";
        const ACCESS: Access = Access::Read;
        const EXAMPLE: &str = "list";
        type Data = Vec<String>;

        fn run(self, call: &Call) -> Result<Vec<String>> {
            if self.rebuild_first {
                call.rebuild_views()?;
            }
            call.read(|reader| reader.values("SELECT name || ' ' || weight FROM pins", []))
        }
    }

    fn open(product: &'static Product, home: &Path) -> Result<Wakeline> {
        product.open(home, Arc::new(System), Duration::from_secs(15))
    }

    fn notice(app: &Wakeline, sql: &str) -> Result<Receipt<Option<Seq>>> {
        app.run(&Caller::Guest, Notice { sql: sql.into() }, &Progress::default())
    }

    fn pins(app: &Wakeline) -> Result<Vec<String>> {
        Ok(app.run(&Caller::Guest, List { rebuild_first: false }, &Progress::default())?.data)
    }

    fn views_generation(home: &Path) -> Outcome<i64> {
        let file = Connection::open(home.join(TRAIL_FILE))?;
        Ok(file.query_row("SELECT generation FROM state", [], |row| row.get(0))?)
    }

    #[test]
    fn a_new_home_takes_every_step() -> Outcome {
        let home = tempfile::tempdir()?;
        let app = open(&NEWER, home.path())?;
        notice(&app, ADD_PIN)?;
        assert_eq!(pins(&app)?, ["kept 7"]);
        Ok(())
    }

    #[test]
    fn an_older_home_takes_the_added_step_once_and_keeps_its_rows() -> Outcome {
        let home = tempfile::tempdir()?;
        notice(&open(&OLDER, home.path())?, ADD_PIN)?;

        let upgraded = open(&NEWER, home.path())?;
        assert_eq!(pins(&upgraded)?, ["kept 7"]);
        notice(&upgraded, "UPDATE pins SET weight = 8")?;
        assert_eq!(pins(&open(&NEWER, home.path())?)?, ["kept 8"]);
        Ok(())
    }

    #[test]
    fn a_rebuild_of_the_views_keeps_runtime_tables() -> Outcome {
        let home = tempfile::tempdir()?;
        notice(&open(&OLDER, home.path())?, ADD_PIN)?;
        let app = open(&NEWER, home.path())?;
        notice(&app, "UPDATE pins SET weight = 8")?;
        let before = views_generation(home.path())?;

        let rebuilt =
            app.run(&Caller::Guest, List { rebuild_first: true }, &Progress::default())?;
        assert!(views_generation(home.path())? > before);
        assert_eq!(rebuilt.data, ["kept 8"]);
        Ok(())
    }

    #[test]
    fn an_older_build_refuses_a_newer_home() -> Outcome {
        let home = tempfile::tempdir()?;
        let still_running = open(&OLDER, home.path())?;
        notice(&still_running, ADD_PIN)?;
        let newer = open(&NEWER, home.path())?;
        pins(&newer)?;

        for older in [still_running, open(&OLDER, home.path())?] {
            let error = notice(&older, "DELETE FROM pins").unwrap_err();
            assert_eq!(error.code, Code::Unavailable);
            assert_eq!(error.message, "the home's pins were stored by a newer Wakeline");
            assert!(error.hint.unwrap().starts_with("Upgrade Wakeline"));
        }
        assert_eq!(pins(&newer)?, ["kept 7"]);
        Ok(())
    }

    #[test]
    fn a_read_puts_off_its_write_while_the_trail_is_locked() -> Outcome {
        let home = tempfile::tempdir()?;
        let app = open(&NEWER, home.path())?;
        pins(&app)?;
        let stored = app.head()?;

        let other = Connection::open(home.path().join(TRAIL_FILE))?;
        other.execute_batch("BEGIN IMMEDIATE")?;
        let put_off = notice(&app, ADD_PIN)?;
        other.execute_batch("ROLLBACK")?;
        assert_eq!(put_off.data, None);
        assert_eq!(put_off.head, stored);
        assert_eq!(app.head()?, stored);

        let written = notice(&app, ADD_PIN)?;
        assert_eq!(written.data, Some(stored.seq + 1));
        assert_eq!(written.head, app.head()?);
        Ok(())
    }

    #[test]
    fn a_mistake_in_the_sql_of_that_write_fails_the_read() -> Outcome {
        let home = tempfile::tempdir()?;
        let app = open(&NEWER, home.path())?;
        pins(&app)?;
        let stored = app.head()?;

        let error = notice(&app, "DELETE FROM pnis").unwrap_err();
        assert_eq!(error.fault, Some(Fault::Rejected));
        assert!(error.message.contains("no such table: pnis"), "{error}");
        assert_eq!(app.head()?, stored);
        Ok(())
    }
}
