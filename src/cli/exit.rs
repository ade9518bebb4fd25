//! Exit codes.

use std::ffi::OsString;
use std::io::Write;

use clap::error::{ContextKind, ContextValue};

use crate::base::{Error, ErrorData};

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Done, and everything checked is true.
    Done = 0,
    /// A claim, a proof, an entry or a solver was shown to be wrong.
    Wrong = 1,
    /// Bad usage or bad input.
    BadInput = 2,
    /// A table is missing or damaged, memory or disk ran out, or an audit had nothing to judge.
    Lacking = 3,
    /// Stopped on request.
    Interrupted = 130,
}

impl Exit {
    /// The code of a command that met both: the lower of two failures.
    pub fn and(self, other: Self) -> Self {
        if self == Self::Done || other == Self::Done { self.max(other) } else { self.min(other) }
    }
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        match error {
            Error::Input(_) => Self::BadInput,
            Error::Interrupted => Self::Interrupted,
            _ => Self::Lacking,
        }
    }
}

/// Prints help, the version or a fault in the arguments, which is JSON if that was asked for.
pub fn after_usage(usage: clap::Error, args: &[OsString]) -> Exit {
    let usage = &with_quoting_tip(usage);
    let wants_json = args.iter().take_while(|&arg| arg != "--").any(|arg| arg == "--json");
    if wants_json && usage.use_stderr() {
        let text = usage.to_string();
        let message = text.trim_start_matches("error: ").split_whitespace().collect::<Vec<_>>();
        let data = ErrorData::new("usage", message.join(" "));
        writeln!(std::io::stdout(), "{}", serde_json::json!(data)).ok();
    }
    usage.print().ok();
    if usage.use_stderr() { Exit::BadInput } else { Exit::Done }
}

/// A stray `w` or `b` is the side to move of a position that the shell has split.
fn with_quoting_tip(mut usage: clap::Error) -> clap::Error {
    let stray = usage.get(ContextKind::InvalidArg).map(ToString::to_string);
    if matches!(stray.as_deref(), Some("w" | "b")) {
        let tip = "put the position in quotes, or write `_` for each space";
        usage.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    usage
}
