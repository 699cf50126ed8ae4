//! Captures of the real ggzd.

use serde_json::Value;

#[test]
#[ignore = "needs GGZBOT_REFERENCE"]
fn every_capture_replays_to_what_is_expected() {
    for capture in crate::files("ggz/captures", ".jsonl") {
        let expected = std::fs::read(capture.with_extension("expect.json")).unwrap_or("{}".into());
        let expected: Value = serde_json::from_slice(&expected).unwrap();
        let viewpoint = expected["viewpoint"].as_str().map(|label| format!("--viewpoint={label}"));
        let arguments: Vec<_> = ["replay"].into_iter().chain(viewpoint.as_deref()).collect();
        let replayed = crate::answers(&arguments, &capture).remove(0);
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&replayed[key], value, "{}: {key}", capture.display());
        }
    }
}
