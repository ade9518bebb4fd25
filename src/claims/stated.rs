//! Values as people spell them.

use std::borrow::Cow;

use crate::base::{Error, Result, Wdl, quoted};

/// A value as somebody wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stated {
    /// Such as `win` or `-1`, whose meaning depends on the perspective.
    Relative(Wdl),
    /// Such as `1-0`, which is always White's view.
    ForWhite(Wdl),
}

impl Stated {
    /// Reads a value in any of its spellings.
    pub fn read(text: &str) -> Result<Self> {
        let word = plain_value(text).to_lowercase().replace(':', "-");
        Ok(match word.replace(char::is_whitespace, "").as_str() {
            "win" | "wins" | "won" | "w" | "1" | "+1" | "выигрыш" | "победа" => {
                Self::Relative(Wdl::Win)
            }
            "draw" | "drawn" | "tie" | "d" | "0" | "-0" | "=" | "ничья" => {
                Self::Relative(Wdl::Draw)
            }
            "loss" | "lose" | "loses" | "lost" | "l" | "-1" | "проигрыш" | "поражение" => {
                Self::Relative(Wdl::Loss)
            }
            "1-0" | "white" | "whitewins" => Self::ForWhite(Wdl::Win),
            "1/2-1/2" | "½-½" | "0.5-0.5" | "0,5-0,5" => Self::ForWhite(Wdl::Draw),
            "0-1" | "black" | "blackwins" => Self::ForWhite(Wdl::Loss),
            "0.5" | "0,5" | "1/2" | "½" => {
                return Err(Error::input(format!(
                    "the value {} is ambiguous: on its scale 0 is a loss, but here 0 is a draw; \
                     write win, draw and loss",
                    quoted(text)
                )));
            }
            _ => {
                return Err(Error::input(format!(
                    "{} is not a value; write win, draw or loss, 1, 0 or -1, \
                     or 1-0, 1/2-1/2 or 0-1",
                    quoted(text)
                )));
            }
        })
    }

    /// Reads a value on the scale from -2 to 2. Under the fifty-move rule 1 and -1 are wins and
    /// losses that come too late, but the tables know no such rule.
    pub(super) fn read_wdl(text: &str) -> Result<Self> {
        match plain_value(text).as_str() {
            "2" | "+2" => Ok(Self::Relative(Wdl::Win)),
            "-2" => Ok(Self::Relative(Wdl::Loss)),
            _ => Self::read(text).map_err(|_| {
                let message = format!("{} is not a `wdl`; write 2, 1, 0, -1 or -2", quoted(text));
                Error::coded("not_a_wdl", message).with("found", text)
            }),
        }
    }

    pub(super) fn is_draw(self) -> bool {
        matches!(self, Self::Relative(Wdl::Draw) | Self::ForWhite(Wdl::Draw))
    }
}

/// A value with plain dashes and no decimals. No value is a thousand, so `1.000` is 1.
fn plain_value(text: &str) -> String {
    whole_number(text.strip_suffix(".000").unwrap_or(text)).replace(['−', '–', '—'], "-")
}

/// Makes `10` of `10.`, `10,0`, `10.000000` or `1.0E+01`. `1.000` is left: it may be a thousand.
pub(super) fn whole_number(text: &str) -> Cow<'_, str> {
    let scientific = text.contains(['e', 'E']).then(|| text.parse::<f64>().ok()).flatten();
    match (scientific, text.split_once(['.', ','])) {
        (Some(number), _) => number.to_string().into(),
        (_, Some((whole, zeros))) if zeros.len() != 3 && zeros.bytes().all(|it| it == b'0') => {
            whole.into()
        }
        _ => text.into(),
    }
}
