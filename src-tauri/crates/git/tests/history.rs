use tempfile::TempDir;
use wakeline_git::{Git, Repository, Result};

#[test]
fn commits_come_once_each_in_the_order_asked_and_a_missing_one_is_an_error() -> Result<()> {
    let folder = TempDir::new()?;
    let git = Git::at(folder.path());
    git.run(["init"])?;
    for message in ["First", "Second"] {
        let person = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com"];
        git.run(person.into_iter().chain(["commit", "--allow-empty", "-m", message]))?;
    }
    let repository = Repository::find(git)?;
    let ids = repository.history("HEAD")?;
    let messages = |ids: &[&String]| -> Result<String> {
        let ids: Vec<String> = ids.iter().copied().cloned().collect();
        repository.commits(&ids)?.map(|commit| Ok(commit?.message)).collect()
    };

    assert_eq!(messages(&[&ids[1], &ids[0], &ids[1]])?, "Second\nFirst\n");
    assert!(messages(&[&ids[0], &"7".repeat(ids[0].len())]).is_err());
    Ok(())
}
