//! Model names: whether two mean the same model, and roughly what one costs.

use super::TokenCounts;

/// Dollars for a million input tokens, on the high side. Only a call that was cut short is priced with these.
const INPUT_PRICES: [(&str, f64); 3] = [("haiku", 1.0), ("sonnet", 3.0), ("opus", 5.0)];
const OTHER_INPUT_PRICE: f64 = 10.0;

/// `asked` is a full name, or an alias that stands for its whole family.
pub fn is_served_by(asked: &str, served: &str) -> bool {
    // A cloud's inference profile does not say which model is behind it.
    let is_opaque = asked.starts_with("arn:") && !asked.contains("claude");
    let (asked, served) = (bare(asked), bare(served));
    is_opaque || asked == served || served.split('-').any(|word| word == asked && word != "claude")
}

/// The name without a provider's prefix, a date, a revision or `[1m]`.
fn bare(name: &str) -> String {
    let name = name.trim().to_lowercase();
    let name = name.find("claude-").and_then(|start| name.get(start..)).unwrap_or(&name);
    let words = name.split(['[', '@', ':']).next().unwrap_or_default().split(['-', '.']);
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let is_suffix = |word: &str| {
        matches!(word, "latest" | "0")
            || word.len() == 8 && is_number(word)
            || word.strip_prefix('v').is_some_and(is_number)
    };
    words.filter(|word| !is_suffix(word)).collect::<Vec<_>>().join("-")
}

pub fn estimate_usd(model: &str, tokens: TokenCounts) -> f64 {
    let price =
        INPUT_PRICES.iter().find(|(family, _)| model.contains(family)).map_or(OTHER_INPUT_PRICE, |known| known.1);
    let weighted = [(tokens.input, 1.0), (tokens.output, 5.0), (tokens.cache_read, 0.1), (tokens.cache_write, 2.0)];
    weighted.iter().map(|&(count, weight)| count as f64 * weight).sum::<f64>() * price / 1e6
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_is_no_swap_and_a_version_is() {
        let cases = [
            ("claude-opus-4-5", "claude-opus-4-5-20251101", true),
            ("claude-opus-4-5[1m]", "claude-opus-4-5", true),
            ("claude-opus-4-0", "claude-opus-4-20250514", true),
            ("us.anthropic.claude-opus-4-5-20251101-v1:0", "claude-opus-4-5-20251101", true),
            ("claude-opus-4-5@20251101", "claude-opus-4-5-20251101", true),
            ("Haiku", "claude-haiku-4-5-20251001", true),
            ("claude-opus-4", "claude-opus-4-5", false),
            ("claude-opus-4-5", "claude-opus-4-20250514", false),
            ("sonnet", "claude-haiku-4-5", false),
        ];
        for (asked, served, same) in cases {
            assert_eq!(is_served_by(asked, served), same, "{asked} and {served}");
        }
    }
}
