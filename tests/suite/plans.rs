//! `build --dry-run` counts what a cap, a disk and a network cost. Nothing here is timed.

use serde_json::Value;

use crate::support::{json_lines, text};

fn plans(args: &str) -> Vec<Value> {
    let args: Vec<_> = ["build", "--dry-run"].into_iter().chain(args.split(' ')).collect();
    json_lines(tempfile::tempdir().unwrap().path(), &args)
}

fn bytes(plan: &Value, key: &str) -> f64 {
    plan[key].as_str().unwrap().parse().unwrap()
}

#[test]
fn the_cap_that_is_named_is_the_least_at_which_a_build_does_not_crawl() {
    let plan = |cap: f64| plans(&format!("5x5r2 --threads 2 --memory {cap}")).remove(0);
    let ample = plan(1e9);
    let (least, brisk) = (bytes(&ample, "least_memory"), bytes(&ample, "brisk_memory"));
    assert!(least < brisk && brisk < bytes(&ample, "memory"), "{ample}");
    let spills = [plan(least), plan(brisk), ample].map(|plan| bytes(&plan, "spill_disk"));
    assert!(spills[0] > spills[1] && spills[1] > 0.0 && spills[2] == 0.0, "{spills:?}");
    let said = text(
        tempfile::tempdir().unwrap().path(),
        &["build", "5x5r2", "--dry-run", "--threads", "2"],
    );
    assert!(
        said.contains(&format!("Below --memory {}M it will crawl", brisk / 1048576.0)),
        "{said}"
    );
}

#[test]
fn the_disk_the_network_and_idle_threads_are_counted() {
    let seconds = |args| plans(args)[0]["seconds"].as_f64().unwrap();
    assert!(seconds("8x8k4 --ranks 1000 --memory 16G") > 10.0);
    // Sending 600 GB from 16 links, and writing and reading 100 GB, whatever the processors do.
    assert!(seconds("8x8k5 --ranks 16 --threads 256 --memory 900G") > 20.0);
    assert!(seconds("4x8r4j3 --threads 1000 --memory 16G") > 200.0);
    let tight = plans("8x8k4 --method lanes --threads 64 --memory 1G").remove(0);
    assert!(tight["busy_threads"].as_u64().unwrap() < 8, "{tight}");
}

#[test]
fn a_plan_takes_a_disk_and_counts_shared_tables_once_in_its_totals() {
    assert!(plans("6x6 --disk 1M")[0]["refusal"].as_str().unwrap().contains("of disk"));
    assert!(plans("6x6 --disk 1T --memory 2G")[0]["refusal"].is_null());
    let listed = plans("5x5 5x5r2 4x4");
    let [_, larger, other] = [0, 1, 2].map(|nth| bytes(&listed[nth], "disk"));
    assert!((bytes(&listed[0]["together"], "disk") - larger - other).abs() <= 2.0);
    let range = listed[1]["seconds_range"].as_array().unwrap();
    assert!(
        range[0].as_f64() < listed[1]["seconds"].as_f64()
            && listed[1]["seconds"].as_f64() < range[1].as_f64()
    );
}
