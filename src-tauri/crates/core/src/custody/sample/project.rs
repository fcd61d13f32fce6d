//! A small Git repository for the sample team to work in.

use std::path::{Path, PathBuf};

use wakeline_git::Git;

use super::stage::Stage;
use crate::kernel::{Error, Result};

pub struct WorkTree<'s> {
    stage: &'s Stage,
    pub path: PathBuf,
}

impl<'s> WorkTree<'s> {
    /// The main work tree of a new repository, on `main`.
    pub fn init(stage: &'s Stage, name: &str) -> Result<WorkTree<'s>> {
        let path = stage.home().join(name);
        std::fs::create_dir(&path).map_err(Error::file(&path))?;
        let tree = WorkTree { stage, path };
        tree.git(&["init", "--template=", "--initial-branch=main"])?;
        Ok(tree)
    }

    /// Another work tree beside this one, on a new branch of the same name.
    pub fn branch(&self, name: &str) -> Result<WorkTree<'s>> {
        self.git(&["worktree", "add", "-b", name, &format!("../{name}")])?;
        Ok(WorkTree { stage: self.stage, path: self.stage.home().join(name) })
    }

    pub fn write(&self, file: &str, text: &str) -> Result<()> {
        let path = self.path.join(file);
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))
            .and_then(|()| std::fs::write(&path, text))
            .map_err(Error::file(&path))
    }

    pub fn commit(&self, file: &str, message: &str) -> Result<()> {
        self.write(file, &format!("{message}\n"))?;
        self.git(&["add", "--all"])?;
        self.git(&["commit", "--message", message])
    }

    /// On the story's clock, and without the user's hooks, signing key or name.
    fn git(&self, args: &[&str]) -> Result<()> {
        let git = Git::at(&self.path);
        let mut command = git.command(args);
        command.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
        for who in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{who}_NAME"), "sample");
            command.env(format!("GIT_{who}_EMAIL"), "team@sample.invalid");
            command.env(format!("GIT_{who}_DATE"), self.stage.now().to_string());
        }
        git.output(&mut command)?.text()?;
        Ok(())
    }
}
