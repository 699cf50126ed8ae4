//! Captures of the real ggzd.

use std::process::Command;

use serde_json::Value;

#[test]
#[ignore = "needs GGZBOT_REFERENCE"]
fn every_capture_replays_to_what_is_expected() {
    for capture in crate::files("ggz/captures", ".jsonl") {
        let expected = std::fs::read(capture.with_extension("expect.json")).unwrap_or("{}".into());
        let expected: Value = serde_json::from_slice(&expected).unwrap();
        let viewpoint = expected["viewpoint"].as_str().map(|label| format!("--viewpoint={label}"));
        let mut replay = Command::new(env!("CARGO_BIN_EXE_ggzbot"));
        let output =
            replay.args(["replay", "--json"]).arg(&capture).args(viewpoint).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let replayed: Value = serde_json::from_slice(&output.stdout).unwrap();
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&replayed[key], value, "{}: {key}", capture.display());
        }
    }
}
