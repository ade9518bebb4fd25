//! The part of an audit's report that gives the rate of mistakes.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::audit::{Rate, Rates, Report};
use crate::base::grouped;
use crate::cli::judging::counted;

/// The rates for people, unless the solver gave no move.
pub fn text(report: &Report) -> Option<String> {
    let rates = Some(&report.rates).filter(|rates| !rates.is_empty())?;
    let mut lines = Vec::new();
    if rates.all.positions > 0 {
        lines.push("Moves that throw a value away, in the positions where some move does".into());
        lines.push(line("", ["positions", "mistakes", "rate"].map(String::from), "95% interval"));
        let by_table = rates.by_table.iter().map(|(&nth, &it)| (report.tables[nth].0.title(), it));
        let parts = by_table
            .chain(by_band(rates))
            .filter(|_| rates.of_a_player)
            .chain([("all".into(), rates.all)]);
        lines.extend(parts.filter_map(|(name, rate)| rate_line(&name, rate)));
    }
    if rates.left_out > 0 {
        let moves = counted(rates.left_out, "move");
        lines.push(format!("Left out of the rate, since any would have kept the value: {moves}."));
    }
    Some(lines.join("\n"))
}

/// Distances in bands that double, since an ending may have a hundred of them.
fn by_band(rates: &Rates) -> impl Iterator<Item = (String, Rate)> {
    let mut bands = BTreeMap::<_, Rate>::new();
    for (distance, &rate) in &rates.by_distance {
        bands.entry(distance.map_or(u32::MAX, u32::next_power_of_two)).or_default().add(rate);
    }
    bands.into_iter().map(|(top, rate)| match top {
        u32::MAX => ("draws".into(), rate),
        ..=2 => (format!("win in {top}"), rate),
        _ => (format!("win in {}-{top}", top / 2 + 1), rate),
    })
}

fn rate_line(name: &str, rate: Rate) -> Option<String> {
    let (share, [low, high]) = rate.estimate()?;
    let [share, low, high] = [share, low, high].map(|it| format!("{:.1}%", 100.0 * it));
    let [positions, mistakes] = [rate.positions, rate.mistakes].map(grouped);
    Some(line(name, [positions, mistakes, share], &format!("{low} to {high}")))
}

fn line(name: &str, [positions, mistakes, rate]: [String; 3], interval: &str) -> String {
    format!("  {name:<14}{positions:>10} {mistakes:>11} {rate:>11} {interval:>18}")
}

/// The rates for scripts, or `null` if the solver gave no move.
pub fn json(report: &Report) -> Json {
    let Rates { all, by_table, by_distance, left_out, .. } = &report.rates;
    if report.rates.is_empty() {
        return Json::Null;
    }
    let with_rate = |mut fields: Json, rate: &Rate| {
        let (share, interval) = rate.estimate().unzip();
        fields["positions"] = rate.positions.into();
        fields["mistakes"] = rate.mistakes.into();
        fields["rate"] = share.into();
        fields["interval"] = json!(interval);
        fields
    };
    let table =
        |(&nth, rate): (&usize, _)| with_rate(json!({ "name": report.tables[nth].0.name() }), rate);
    let distance = |(distance, rate)| with_rate(json!({ "distance": distance }), rate);
    let mut fields = with_rate(json!({}), all);
    fields["left_out"] = (*left_out).into();
    fields["tables"] = by_table.iter().map(table).collect();
    fields["distances"] = by_distance.iter().map(distance).collect();
    fields
}
