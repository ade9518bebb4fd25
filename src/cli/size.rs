//! Sizes and times, as people type them.

use std::time::Duration;

/// Reads `512M`, `1.5 GiB` or `48mb`. Units are powers of 1024, and a bare number is bytes.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let prefix = unit.strip_suffix("ib").filter(|rest| !rest.is_empty());
    let prefix = prefix.or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number >= 0.0 => {
            Ok((number * 1024f64.powi(power as i32)) as u64)
        }
        _ => Err("write a size such as 512M or 1.5G".into()),
    }
}

/// Reads a number of seconds, which may have a fraction.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds =
        text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "write a number of seconds, such as 600 or 0.5".into())
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes_are_read_as_people_type_them() {
        for text in ["512M", "512m", " 512 MB", "512MiB", "0.5G", "524288k", "536870912"] {
            assert_eq!(parse_size(text), Ok(512 << 20), "{text}");
        }
        for text in ["", "M", "-1G", "1,5G", "12 parsecs", "nan", "inf", "5ib", "1e3", "5МБ"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
