//! Holds the served OpenAPI file against what the server really answers.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{CUBE_ENDING, Server, escaped, own_tables};

/// Follows a reference, if this is one.
fn resolved<'a>(file: &'a Value, node: &'a Value) -> &'a Value {
    node["$ref"].as_str().map_or(node, |pointer| file.pointer(&pointer[1..]).unwrap())
}

fn list(node: &Value) -> &[Value] {
    node.as_array().map_or(&[], Vec::as_slice)
}

/// The keywords that the file uses. It is stricter than JSON Schema: every field must be described.
fn assert_conforms(file: &Value, schema: &Value, value: &Value) {
    let schema = resolved(file, schema);
    let is_of = |kind: &Value| match kind.as_str() {
        Some("object") => value.is_object(),
        Some("array") => value.is_array(),
        Some("string") => value.is_string(),
        Some("integer") => value.is_u64(),
        Some("number") => value.is_number(),
        Some("boolean") => value.is_boolean(),
        Some("null") => value.is_null(),
        _ => false,
    };
    let typed = is_of(&schema["type"]) || list(&schema["type"]).iter().any(is_of);
    let listed = schema.get("enum").is_none_or(|all| list(all).contains(value));
    assert!(typed && listed, "{value} is not {schema}");
    list(value).iter().for_each(|item| assert_conforms(file, &schema["items"], item));
    if let (Some(fields), Some(described)) = (value.as_object(), schema.get("properties")) {
        for name in list(&schema["required"]) {
            assert!(fields.contains_key(name.as_str().unwrap()), "{value} lacks {name}");
        }
        for (name, field) in fields {
            let schema = described.get(name).unwrap_or_else(|| panic!("{name} is not described"));
            assert_conforms(file, schema, field);
        }
    }
}

#[test]
fn every_answer_is_as_described() {
    let tables = own_tables(&["4x4", "3x5j2", "km1:KQvK"]);
    std::fs::write(tables.path().join("3x4-k3.kbt"), "damaged").unwrap();
    let server = Server::start(tables.path());
    let file = server.get("/api/openapi.json").json();
    let mut queries = vec![format!("position={}&game=km1:KQvK", escaped(CUBE_ENDING))];
    queries
        .extend(["4x4", "3x5j2", "3x4", "5x5", "9x9"].map(|it| format!("position={it}&game={it}")));
    queries
        .extend(["4/4/4/4_w", "N3/n3/4/4_b", &"n".repeat(5000)].map(|it| format!("position={it}")));
    queries.push("no=such".into());

    for (path, item) in file["paths"].as_object().unwrap() {
        let responses = item["get"]["responses"].as_object().unwrap();
        // Being busy, and a folder that cannot be listed, are not brought about here.
        let mut seen = BTreeSet::from(["503".to_owned()]);
        seen.extend((path == "/api/tables").then(|| "500".to_owned()));
        for query in &queries {
            let response = server.get(&format!("{path}?{query}&seconds=0.1&turns=3"));
            let status = response.status.to_string();
            let described = responses.get(&status).unwrap_or_else(|| panic!("{path}: {status}"));
            let content = &resolved(&file, described)["content"][response.header("content-type")];
            assert_conforms(&file, &content["schema"], &response.json());
            seen.insert(status);
        }
        assert!(responses.keys().all(|status| seen.contains(status)), "{path}: only {seen:?}");
    }
}

#[test]
fn the_examples_work_and_exactly_the_required_parameters_are_needed() {
    let server = Server::start(crate::support::shared_tables(&["4x4"]));
    let file = server.get("/api/openapi.json").json();
    for (path, item) in file["paths"].as_object().unwrap() {
        let parameters = || list(&item["get"]["parameters"]).iter().map(|it| resolved(&file, it));
        let status_without = |left_out: &Value| {
            let given = parameters().filter(|parameter| *parameter != left_out);
            let query: Vec<_> =
                given.map(|it| format!("{}={}", it["name"], it["example"])).collect();
            server.get(&format!("{path}?{}", query.join("&").replace('"', ""))).status
        };
        assert_eq!(status_without(&Value::Null), 200, "{path}");
        for parameter in parameters() {
            let expected = if parameter["required"] == true { 400 } else { 200 };
            assert_eq!(status_without(parameter), expected, "{path} without {parameter}");
        }
    }
}
