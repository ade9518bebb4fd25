//! Counts and sizes, as people read them. Those of a plan can be far past 64 bits.

use std::fmt;

/// A size that prints in powers of 1024.
#[derive(Clone, Copy, Debug)]
pub struct Bytes(pub f64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 9] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", "ZiB", "YiB"];
        let power = ((self.0.max(1.0).log2() / 10.0) as usize).min(UNITS.len() - 1);
        let number = self.0 / 1024f64.powi(power as i32);
        let decimals = usize::from(power > 0 && number < 100.0);
        f.pad(&format!("{number:.decimals$} {}", UNITS[power]))
    }
}

/// A count with commas between its thousands.
pub fn grouped(count: impl Into<u128>) -> String {
    let digits = count.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A time, in the largest unit of which it has two.
pub struct Seconds(pub f64);

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units =
            [("years", 31_557_600.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
        let (unit, length) =
            units.into_iter().find(|it| self.0 >= 2.0 * it.1).unwrap_or(("seconds", 1.0));
        match self.0 / length {
            count if count < 1e6 => write!(f, "{count:.1} {unit}"),
            count => write!(f, "{count:.1e} {unit}"),
        }
    }
}
