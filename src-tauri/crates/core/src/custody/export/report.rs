//! The rename history as one HTML page that needs nothing else and runs nothing.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::contract::Who;
use crate::kernel::Head;
use crate::kernel::prelude::*;
use crate::record::names::{NameAct, NameEntry};

pub struct Report {
    /// `None` for the whole team.
    pub peer: Option<Who>,
    pub head: Head,
    pub exported_at: Time,
    pub entries: Vec<NameEntry>,
}

/// Someone's text as inert markup that cannot reorder what is around it.
fn shown(text: &str) -> String {
    format!(
        "<bdi>{}</bdi>",
        text::printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    )
}

impl Report {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let scope = self.peer.as_ref().map_or("the team".into(), |peer| shown(&peer.name));
        write!(out, "{}", include_str!("report-head.html"))?;
        writeln!(out, "<h1>How the names of {scope} came to be</h1>")?;
        writeln!(
            out,
            "<p>Drawn on {} from a verified trail of {}. Times are in UTC.</p>",
            self.exported_at.date(),
            text::counted(self.head.seq, "event")
        )?;
        let mut by_peer: BTreeMap<(String, &PeerId), Vec<&NameEntry>> = BTreeMap::new();
        for entry in &self.entries {
            by_peer
                .entry((entry.peer.name.to_lowercase(), &entry.peer.id))
                .or_default()
                .push(entry);
        }
        if by_peer.is_empty() {
            writeln!(out, "<p>No name has been proposed or changed.</p>")?;
        }
        for entries in by_peer.values() {
            let Who { name, handle, id } = &entries[0].peer;
            writeln!(
                out,
                "<h2>{} <small>@{} · {id}</small></h2>",
                shown(name),
                shown(handle.as_deref().unwrap_or_default())
            )?;
            writeln!(out, "<table>\n<tr><th>When<th>Act<th>Name<th>By<th>Reason<th>Event</tr>")?;
            for entry in entries {
                writeln!(out, "{}", row(entry))?;
            }
            writeln!(out, "</table>")?;
        }
        writeln!(
            out,
            "<footer>This page proves nothing by itself. To check it, look up its events in a bundle that passes"
        )?;
        writeln!(out, "<code>wakeline verify --bundle FILE --against {}</code></footer>", self.head)
    }
}

fn row(entry: &NameEntry) -> String {
    let NameEntry { act, name, by, at, entered_at, reason, seq, rename, .. } = entry;
    let change = rename.as_ref().map(|rename| match act {
        NameAct::Vetoed => format!("<small>back to {}</small>", shown(&rename.to)),
        _ => format!("<small>was {}</small>", shown(&rename.from)),
    });
    let change = change.unwrap_or_default();
    let date = at.date();
    let timestamp = at.to_string();
    let hour_and_minute = &timestamp[11..16];
    let name = shown(name);
    let by = match by {
        Some(by) if entered_at.is_some() => {
            format!("entered later by {}, with no recorded acceptance", shown(by))
        }
        Some(by) => shown(by),
        None => "seen in Git, with no recorded acceptance".to_owned(),
    };
    let reason = reason.as_deref().map(shown).unwrap_or_default();
    format!(
        "<tr><td><time datetime=\"{at}\">{date} {hour_and_minute}</time><td class=\"{act}\">{act}\
         <td><b>{name}</b> {change}<td>{by}<td>{reason}<td>#{seq}</tr>"
    )
}
