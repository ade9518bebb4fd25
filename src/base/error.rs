//! The one error type. Each message names the cause and the mend.
//!
//! Inside the crate, bad input may be a [`Mistake`], which has a code and fields of its own. Users
//! of the library match on [`Error::Input`], so each public function that reads input ends with
//! [`Error::published`], and has a twin for the crate that does not.

use std::io;
use std::path::{Path, PathBuf};

use super::{ErrorData, Mistake, build_command};

/// The result of anything that can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A game, position, move or option that cannot be understood or is impossible.
    #[error("{0}")]
    Input(String),
    /// A table that the answer rests on has not been built.
    #[error("the table {} is missing{}", path.display(), missing_mend(path, game, *buildable))]
    #[non_exhaustive]
    MissingTable {
        /// Where the table was looked for.
        path: PathBuf,
        /// The game to build.
        game: String,
        /// Whether any machine could build it.
        buildable: bool,
    },
    /// A file fails its checks.
    #[error("{} is damaged: {cause}; delete it and build it again", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The damaged file.
        path: PathBuf,
        /// The check that failed.
        cause: String,
    },
    /// The work needs more memory, disk or other means than there are.
    #[error("{0}")]
    Resources(String),
    /// The system refused to read or write a file.
    #[error("cannot use {}: {source}{}", path.display(), io_mend(source))]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The work was stopped on request.
    #[error("interrupted")]
    Interrupted,
    /// [`Error::Input`] with its code and fields. No public function returns it.
    #[doc(hidden)]
    #[error(transparent)]
    Mistake(#[from] Mistake),
}

impl Error {
    /// Bad input with the general code. A [`Mistake`] has one of its own.
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    pub(crate) fn damaged(path: &Path, cause: impl Into<String>) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.into() }
    }

    /// For `map_err`: ties a system error to the file that it is about.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    /// Whether the input is at fault, with a code of its own or without.
    pub(crate) fn is_input(&self) -> bool {
        matches!(self, Self::Input(_) | Self::Mistake(_))
    }

    /// For `map_err` in a public function: the error as users of the library match it.
    pub(crate) fn published(self) -> Self {
        match self {
            Self::Mistake(mistake) => Self::Input(mistake.to_string()),
            other => other,
        }
    }

    /// Bad input with a new message, which keeps the code and the fields.
    pub(crate) fn reworded(self, reword: impl FnOnce(&str) -> String) -> Self {
        match self {
            Self::Mistake(mistake) => mistake.reworded(reword).into(),
            other => Self::Input(reword(&other.to_string())),
        }
    }

    /// The error as JSON gives it.
    pub(crate) fn data(&self) -> ErrorData {
        let message = self.to_string();
        match self {
            Self::Mistake(mistake) => mistake.data().clone(),
            Self::Input(_) => ErrorData::new("bad_input", message),
            Self::MissingTable { path, game, buildable } => {
                ErrorData::new("missing_table", message)
                    .with("path", path.to_string_lossy())
                    .with("game", game)
                    .with(
                        "command",
                        buildable.then(|| build_command(game, path.parent().unwrap_or(path))),
                    )
            }
            Self::Damaged { path, .. } => {
                ErrorData::new("damaged", message).with("path", path.to_string_lossy())
            }
            Self::Resources(_) => ErrorData::new("resources", message),
            Self::Io { path, .. } => {
                ErrorData::new("io", message).with("path", path.to_string_lossy())
            }
            Self::Interrupted => ErrorData::new("interrupted", message),
        }
    }
}

fn missing_mend(path: &Path, game: &str, buildable: bool) -> String {
    if buildable {
        format!("; build it with `{}`", build_command(game, path.parent().unwrap_or(path)))
    } else {
        ", and is too large to build; search one position at a time with `knightbreak solve`".into()
    }
}

fn io_mend(error: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match error.kind() {
        StorageFull | QuotaExceeded => "; free some disk space and run the same command again",
        FileTooLarge => "; allow larger files (see `ulimit -f`) and run the same command again",
        OutOfMemory => "; allow more memory (see `ulimit -a`)",
        _ if error.raw_os_error() == Some(libc::EMFILE) => {
            "; allow more open files (see `ulimit -n`)"
        }
        PermissionDenied | ReadOnlyFilesystem => "; check its permissions, or choose another path",
        NotFound | NotADirectory | AlreadyExists | IsADirectory => "; check the path",
        _ => "",
    }
}

/// Users' text made safe for a message: quoted, cut short, and with control characters escaped.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::from('`');
    for letter in text.chars().take(LONGEST) {
        match letter {
            '\'' | '"' | '\\' => shown.push(letter),
            _ => shown.extend(letter.escape_debug()),
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown + "`"
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn quoted_text_cannot_drive_a_terminal() {
        assert_eq!(quoted("a\u{1b}[2J\u{202e}Ф"), "`a\\u{1b}[2J\\u{202e}Ф`");
        assert_eq!(quoted(&"x".repeat(1000)).chars().count(), 63);
    }
}
