//! Reading table options as people write them.

use ggzbot_formats::text::{read_flag, suggest};
use serde_json::Value;

use crate::{Game, RuleError};

/// Rules by key, as they come from a command line or a file.
pub type RuleMap = serde_json::Map<String, Value>;

/// Every rule with its value.
pub fn to_map<G: Game>(rules: &G::Rules) -> RuleMap {
    match serde_json::to_value(rules) {
        Ok(Value::Object(map)) => map,
        _ => RuleMap::new(),
    }
}

/// `base` with the given changes.
pub fn amend<G: Game>(mut base: G::Rules, changes: &RuleMap) -> Result<G::Rules, RuleError> {
    let mut map = to_map::<G>(&base);
    for &switch in G::OMITTED_SWITCHES {
        map.entry(switch).or_insert(false.into());
    }
    for (key, value) in changes {
        let Some(slot) = map.get_mut(key) else {
            let advice = suggest(key, map.keys().map(String::as_str));
            return Err(RuleError::new(key, format!("{} has no such rule; {advice}", G::NAME)));
        };
        *slot = coerce(value, slot).map_err(|problem| RuleError::new(key, problem))?;
        base = serde_json::from_value(Value::Object(map.clone()))
            .map_err(|error| RuleError::new(key, error.to_string()))?;
    }
    G::check_rules(&base)?;
    Ok(base)
}

/// Reads `value` as the kind of thing that `like` is. A limit or bonus of 0 means there is none.
fn coerce(value: &Value, like: &Value) -> Result<Value, String> {
    let word = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase());
    match (like, word.as_str()) {
        (Value::Bool(_), _) => read_flag(&word)
            .map(Value::from)
            .ok_or_else(|| format!("`{word}` is neither true nor false")),
        (Value::Number(_), "none" | "endless" | "off" | "false") => Ok(0.into()),
        (Value::Number(_), _) => word
            .parse::<i64>()
            .map(Value::from)
            .map_err(|_| format!("`{word}` is neither a whole number nor \"none\"")),
        (Value::String(_), _) => Ok(word.into()),
        _ => Ok(value.clone()),
    }
}
