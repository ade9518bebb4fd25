//! The ways in which a solver can stop an audit, and what to tell its author.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use crate::base::quoted;

/// The most bytes that a solver may write for one answer.
pub const LONGEST_ANSWER: usize = 4096;

/// A word of UCI that did not come.
#[derive(Debug)]
pub struct Awaited {
    /// The word.
    pub word: &'static str,
    /// The last line that came in its place.
    pub last_line: Option<String>,
}

impl Awaited {
    fn instead(&self) -> String {
        let line = self.last_line.as_deref().map(quoted);
        line.map_or(String::new(), |line| format!(" Its last line was {line}."))
    }
}

/// Why a solver cannot be asked any more.
#[derive(Debug)]
pub enum Breakdown {
    /// No answer came in this time.
    Hang(Duration),
    /// This answer came only after the time was up and the input was closed.
    Unflushed(String),
    /// This came, but no end of line.
    Unended(String),
    /// Its output ended. So did the process, if there is a status.
    Crash(Option<ExitStatus>),
    /// It wrote too much with no answer in it.
    Flood,
    /// It wrote this line when no position was waiting for one.
    Surplus(String),
    /// It wrote this line, which is no answer.
    Garbled(String),
    /// A chess engine did not say this word within this time.
    Mute(Awaited, Duration),
    /// A chess engine's output ended before this word. So did the process, if there is a status.
    Died(Awaited, Option<ExitStatus>),
    /// A chess engine wrote a line of over so many bytes.
    LongLine(usize),
}

impl Breakdown {
    /// One word for scripts.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Hang(_) | Self::Mute(..) => "hang",
            Self::Unflushed(_) | Self::Unended(_) => "unflushed",
            Self::Crash(_) | Self::Died(..) => "crash",
            Self::Flood | Self::Surplus(_) | Self::LongLine(_) => "flood",
            Self::Garbled(_) => "garbled",
        }
    }
}

impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hang(limit) => write!(
                f,
                "The solver hangs: it gave no answer within {} s. If it is only slow, raise \
                 --timeout; if it has answered, make it flush its output.",
                limit.as_secs_f64()
            ),
            Self::Unflushed(answer) => write!(
                f,
                "The solver does not seem to flush: its answer {} came only once the time was up \
                 and its input was closed. Answer each line as it is read, and flush after each \
                 answer. If it is only slow, raise --timeout.",
                quoted(answer)
            ),
            Self::Unended(answer) => write!(
                f,
                "The solver wrote {} but no end of line before the timeout. End each answer with \
                 a newline, and flush.",
                quoted(answer)
            ),
            Self::Crash(Some(status)) if status.success() => f.write_str(
                "The solver exited without an answer. It must go on reading until its input ends.",
            ),
            Self::Crash(Some(status)) => write!(f, "The solver crashed ({status})."),
            Self::Crash(None) => f.write_str("The solver closed its output without an answer."),
            Self::Flood => write!(
                f,
                "The solver floods its output: it wrote over {LONGEST_ANSWER} bytes with no answer \
                 in them. Write one short line for each position."
            ),
            Self::Surplus(line) => write!(
                f,
                "The solver floods its output: it wrote {} when no position was waiting, so its \
                 answers may be out of step. Write one line for each position, and anything else \
                 to standard error.",
                quoted(line)
            ),
            Self::Garbled(line) => write!(
                f,
                "The solver wrote {}, which is not an answer. Write `win`, `draw`, `loss` or \
                 `unknown`, then perhaps a distance and a move; or a move alone. Write anything \
                 else to standard error. If it is a chess engine, add --uci.",
                quoted(line)
            ),
            Self::Mute(awaited, limit) => {
                let advice = match awaited.word {
                    "uciok" => "Check that it speaks UCI, and flushes its output",
                    "bestmove" => "If it is only slow, lower its limit or raise --timeout",
                    _ => "If it is only slow, raise --timeout",
                };
                let (word, seconds, instead) =
                    (awaited.word, limit.as_secs_f64(), awaited.instead());
                write!(
                    f,
                    "The engine hangs: no `{word}` came within {seconds} s.{instead} {advice}."
                )
            }
            Self::Died(awaited, status) => {
                let how = status.map_or("closed its output".into(), |it| format!("ended ({it})"));
                write!(
                    f,
                    "The engine {how} before it said `{}`.{}",
                    awaited.word,
                    awaited.instead()
                )
            }
            Self::LongLine(most) => {
                write!(f, "The engine floods its output: it wrote over {most} bytes in one line.")
            }
        }
    }
}
