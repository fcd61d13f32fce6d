use std::fs;

use tempfile::TempDir;
use wakeline_git::{Draft, Error, Git, Landing, Pending, Repository, Settled, Signature};

const POINTER: &str = "state/pointer";
const ADDED: &str = "state/new/[1].txt";

/// A repository with one commit, and a second one composed that changes a file and adds one.
struct Scene {
    folder: TempDir,
    repository: Repository,
    landing: Landing,
    pending: Pending,
}

impl Scene {
    fn new() -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        Git::at(folder.path()).run(["init", "--initial-branch=main"]).expect("git init");
        let repository = Repository::find(Git::at(folder.path())).expect("a repository");
        let landing = repository.landing().expect("a lock file").expect("a free repository");
        let first = compose(&repository, None, &[(POINTER, "0\n"), ("notes", "mine\n")]);
        landing.stage(&first).and_then(|()| landing.advance(&first)).expect("a first commit");
        landing.settle(&first).expect("a checkout");
        let pending =
            compose(&repository, Some(&first.commit), &[(ADDED, "a\n"), (POINTER, "1\n")]);
        Self { folder, repository, landing, pending }
    }

    fn advanced() -> Self {
        let scene = Self::new();
        scene.landing.stage(&scene.pending).expect("nothing in the way");
        scene.landing.advance(&scene.pending).expect("HEAD at the parent");
        scene
    }

    fn git(&self, line: &str) -> String {
        let person = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com"];
        self.repository.git.run(person.into_iter().chain(line.split(' '))).expect(line)
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.folder.path().join(path), text).expect("a writable file");
    }

    fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.folder.path().join(path)).ok()
    }

    /// Settles twice, which must come to the same.
    fn settle(&self) -> Settled {
        let [first, second] =
            [(); 2].map(|()| self.landing.settle(&self.pending).expect("settled"));
        assert_eq!(first, second);
        first
    }
}

fn compose(repository: &Repository, parent: Option<&str>, files: &[(&str, &str)]) -> Pending {
    let files: Vec<_> = files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    let author = Signature { name: "Wren".into(), email: "wren@example.com".into() };
    let draft = Draft { parent, files: &files, author: &author, at: 60, message: "Move on\n" };
    repository.compose(&draft).expect("a commit")
}

#[test]
fn a_landing_commits_its_paths_and_leaves_other_edits_alone() {
    let scene = Scene::new();
    scene.write("notes", "staged\n");
    scene.git("add notes");
    scene.landing.stage(&scene.pending).unwrap();
    scene.landing.advance(&scene.pending).unwrap();
    assert_eq!(scene.settle(), Settled::Landed { kept: vec![] });
    let shown = scene.git("show --name-only --format=%an,%ce,%at,%s");
    assert_eq!(shown, format!("Wren,wren@example.com,60,Move on\n\n{ADDED}\n{POINTER}"));
    assert_eq!(scene.git("status --porcelain"), "M  notes");
    assert_eq!(scene.read(".git/index.lock"), None);
}

#[test]
fn a_landing_that_never_advanced_leaves_no_trace() {
    let scene = Scene::new();
    scene.landing.stage(&scene.pending).unwrap();
    scene.write(".git/refs/heads/main.lock", &format!("{}\n", scene.pending.commit));
    scene.write(".git/HEAD.lock", "");
    assert_eq!(scene.settle(), Settled::Absent);
    assert_eq!(scene.git("status --porcelain"), "");
    assert!(!scene.folder.path().join("state/new").exists());
    scene.git("commit --allow-empty -m Unlocked");
}

#[test]
fn head_moves_only_from_the_parent() {
    let scene = Scene::new();
    scene.git("commit --allow-empty -m Meanwhile");
    scene.landing.stage(&scene.pending).unwrap();
    assert!(matches!(scene.landing.advance(&scene.pending), Err(Error::Failed(_))));
    assert_eq!(scene.settle(), Settled::Absent);
    assert_eq!(scene.git("log -1 --format=%s"), "Meanwhile");
}

#[test]
fn an_edit_to_a_path_stops_the_landing_even_if_only_staged() {
    let scene = Scene::new();
    scene.write(POINTER, "edited\n");
    assert!(matches!(scene.landing.stage(&scene.pending), Err(Error::Edited(_))));
    assert_eq!(scene.settle(), Settled::Absent);
    scene.git("add .");
    scene.write(POINTER, "0\n");
    assert!(matches!(scene.landing.stage(&scene.pending), Err(Error::Edited(_))));
}

#[test]
fn an_edit_made_after_head_moved_is_kept() {
    let scene = Scene::advanced();
    scene.write(POINTER, "edited\n");
    assert_eq!(scene.settle(), Settled::Landed { kept: vec![POINTER.into()] });
    assert_eq!(scene.read(POINTER).unwrap(), "edited\n");
    assert_eq!(scene.git("status --porcelain"), format!(" M {POINTER}"));
}

#[test]
fn a_commit_made_on_top_does_not_hide_the_landing() {
    let scene = Scene::advanced();
    fs::remove_file(scene.folder.path().join(".git/index.lock")).unwrap();
    scene.write("notes", "later\n");
    scene.git("commit -m Later notes");
    assert_eq!(scene.settle(), Settled::Landed { kept: vec![] });
    assert_eq!(scene.git("status --porcelain"), "");
}

#[test]
fn the_lock_of_another_git_command_is_respected() {
    let scene = Scene::new();
    scene.write(".git/index.lock", "DIRC");
    assert!(matches!(scene.landing.stage(&scene.pending), Err(Error::Locked(_))));
    assert_eq!(scene.settle(), Settled::Absent);
    assert_eq!(scene.read(".git/index.lock").unwrap(), "DIRC");
}

#[test]
fn line_endings_follow_the_repository() {
    let scene = Scene::advanced();
    scene.git("config core.autocrlf true");
    assert_eq!(scene.settle(), Settled::Landed { kept: vec![] });
    assert_eq!(scene.read(POINTER).unwrap(), "1\r\n");
    assert_eq!(scene.git("status --porcelain"), "");
}

#[test]
fn one_landing_at_a_time() {
    let Scene { folder: _folder, repository, landing, .. } = Scene::new();
    assert!(repository.landing().unwrap().is_none());
    drop(landing);
    assert!(repository.landing().unwrap().is_some());
}
