//! Progress on standard error: a bar on a terminal, and a line now and then in a log.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::signals;
use crate::base::{Progress, lock};

const LOG_INTERVAL: Duration = Duration::from_secs(30);
const BAR: &str = "{prefix} [{bar:24}] {percent:>3}% {msg} ({rest} left)";
const SPINNER: &str = "{prefix} {spinner} {msg} ({elapsed})";

/// Shows progress, until it is dropped.
pub struct Meter {
    bar: ProgressBar,
    /// When a line was last logged, if standard error is no terminal.
    logged: Option<Mutex<Instant>>,
}

impl Meter {
    /// A meter for work that Ctrl-C may end on the spot.
    pub fn new() -> Self {
        let logged = (!std::io::stderr().is_terminal()).then(|| Mutex::new(Instant::now()));
        Self { bar: ProgressBar::no_length(), logged }
    }

    /// A meter for work that must save or tidy up when a signal asks it to stop.
    pub fn catching_interrupts() -> Self {
        signals::catch_stops();
        Self::new()
    }

    /// Runs something that prints, with the bar out of its way.
    pub fn aside<R>(&self, print: impl FnOnce() -> R) -> R {
        self.bar.suspend(print)
    }

    /// Writes a piece of a stream of results to standard output, at once.
    pub fn write_out(&self, bytes: &[u8]) -> std::io::Result<()> {
        let mut out = std::io::stdout().lock();
        let shares_screen = !bytes.is_empty() && out.is_terminal();
        let mut write = || out.write_all(bytes).and_then(|()| out.flush());
        if shares_screen { self.aside(write) } else { write() }
    }

    fn log_if_due(&self) {
        let Some(logged) = &self.logged else { return };
        let mut logged = lock(logged);
        if logged.elapsed() >= LOG_INTERVAL {
            *logged = Instant::now();
            let share = self.bar.length().map_or(String::new(), |units| {
                let (done, spent) = (self.bar.position(), self.bar.elapsed());
                let percent = 100.0 * done as f64 / units.max(1) as f64;
                format!("{percent:.0}%, {} left; ", time_left(spent, done, units))
            });
            let line = format!("{}: {share}{}", self.bar.prefix(), self.bar.message());
            self.notice(line.trim_end_matches([';', ' ']));
        }
    }
}

/// By the pace of the whole stage. Work comes in bursts, so the latest pace says little.
fn time_left(spent: Duration, done: u64, units: u64) -> String {
    let seconds = spent.as_secs_f64() * units.saturating_sub(done) as f64 / done as f64;
    Duration::try_from_secs_f64(seconds)
        .map_or("an unknown time".into(), |left| format!("about {}", HumanDuration(left)))
}

impl Progress for Meter {
    fn begin(&self, stage: &str, units: Option<u64>) {
        let style = ProgressStyle::with_template(if units.is_some() { BAR } else { SPINNER });
        let rest = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            out.write_str(&time_left(state.elapsed(), state.pos(), state.len().unwrap_or(0))).ok();
        };
        let style = style.expect("the templates are valid").with_key("rest", rest);
        self.bar.set_style(style.progress_chars("=> "));
        self.bar.reset();
        match units {
            Some(units) => self.bar.set_length(units),
            None => self.bar.unset_length(),
        }
        self.bar.set_prefix(stage.to_owned());
        self.bar.set_message("");
    }

    fn advance(&self, units: u64) {
        self.bar.inc(units);
        self.log_if_due();
    }

    fn detail(&self, text: &str) {
        self.bar.set_message(text.to_owned());
        self.log_if_due();
    }

    fn notice(&self, text: &str) {
        self.aside(|| std::io::stderr().write_all(format!("{text}\n").as_bytes()).ok());
    }

    fn interrupted(&self) -> bool {
        signals::is_stop_wanted()
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_mean_pace() {
        let minute = Duration::from_secs(60);
        assert_eq!(time_left(minute, 25, 100), "about 3 minutes");
        assert_eq!(time_left(minute, 0, 100), "an unknown time");
    }
}
