//! The one error type. Each message names the cause and the mend.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use serde::Serialize;

use super::{ErrorData, build_command};

/// The result of anything that can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and what to do about it.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A game, position, move or option that cannot be understood or is impossible.
    Input(Box<ErrorData>),
    /// A table that the answer rests on has not been built.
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
    #[non_exhaustive]
    Damaged {
        /// The damaged file.
        path: PathBuf,
        /// The check that failed.
        cause: String,
    },
    /// The work needs more memory, disk or other means than there are.
    Resources(String),
    /// The system refused to read or write a file.
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The work was stopped on request.
    Interrupted,
}

impl Error {
    /// A name for the cause, which no release changes. `docs/errors.md` lists them all.
    pub fn code(&self) -> &'static str {
        self.data().code
    }

    /// The code and the message, with the facts that the message is made from.
    pub fn data(&self) -> ErrorData {
        let message = self.to_string();
        match self {
            Self::Input(data) => ErrorData::clone(data),
            Self::MissingTable { path, game, buildable } => {
                ErrorData::new("missing_table", message)
                    .with("path", path.to_string_lossy())
                    .with("game", game)
                    .with("command", buildable.then(|| command_for(path, game)))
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

    /// Bad input with the general code.
    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Self::coded("bad_input", message)
    }

    /// Bad input with a code of its own, and no fields yet.
    #[cold]
    #[inline(never)]
    pub(crate) fn coded(code: &'static str, message: impl Into<String>) -> Self {
        Self::Input(Box::new(ErrorData::new(code, message)))
    }

    pub(crate) fn damaged(path: &Path, cause: impl Into<String>) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.into() }
    }

    /// For `map_err`: ties a system error to the file that it is about.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    /// Adds a field to bad input.
    pub(crate) fn with(self, name: &str, value: impl Serialize) -> Self {
        match self {
            Self::Input(data) => Self::Input(Box::new(data.with(name, value))),
            other => other,
        }
    }

    /// Says in which text it was found: "`4x9` is not a game: …".
    pub(crate) fn in_text(self, text: &str, verdict: &str) -> Self {
        self.reworded(|why| format!("{} {verdict}: {why}", quoted(text)))
    }

    /// Bad input with a new message, which keeps the code and the fields.
    pub(crate) fn reworded(self, reword: impl FnOnce(&str) -> String) -> Self {
        match self {
            Self::Input(data) => {
                Self::Input(Box::new(ErrorData { error: reword(&data.error), ..*data }))
            }
            other => Self::input(reword(&other.to_string())),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(data) => data.fmt(f),
            Self::MissingTable { path, game, buildable: true } => {
                let (shown, command) = (path.display(), command_for(path, game));
                write!(f, "the table {shown} is missing; build it with `{command}`")
            }
            Self::MissingTable { path, .. } => write!(
                f,
                "the table {} is missing, and is too large to build; search one position at a \
                 time with `knightbreak solve`",
                path.display()
            ),
            Self::Damaged { path, cause } => {
                write!(f, "{} is damaged: {cause}; delete it and build it again", path.display())
            }
            Self::Resources(cause) => f.write_str(cause),
            Self::Io { path, source } => {
                write!(f, "cannot use {}: {source}{}", path.display(), io_mend(source))
            }
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Io { source, .. } = self { Some(source) } else { None }
    }
}

fn command_for(table: &Path, game: &str) -> String {
    build_command(game, table.parent().unwrap_or(table))
}

fn io_mend(error: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    /// The same on every Unix. `ErrorKind` has no name for it.
    const EMFILE: i32 = 24;
    match error.kind() {
        StorageFull | QuotaExceeded => "; free some disk space and run the same command again",
        FileTooLarge => "; allow larger files (see `ulimit -f`) and run the same command again",
        OutOfMemory => "; allow more memory (see `ulimit -a`)",
        _ if cfg!(unix) && error.raw_os_error() == Some(EMFILE) => {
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
