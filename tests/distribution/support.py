"""Git repositories to install from and to compare with."""

from toolchain import check_run


def commit_all(folder):
    """Makes a folder a repository with one commit, and returns that."""
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    check_run(*git, "init", "--quiet")
    check_run(*git, "add", ".")
    check_run(*git, "commit", "--quiet", "--no-gpg-sign", "--message", "Start")
    return check_run(*git, "rev-parse", "HEAD").strip()


def weaken(project):
    """Stops comparing an argument of flock."""
    line = "      operation: lock-operation\n"
    (path,) = (path for path in (project / "specs").glob("*.yaml") if line in path.read_text())
    weaker = "      operation: {type: lock-operation, ignored: Noisy.}\n"
    path.write_text(path.read_text().replace(line, weaker))
