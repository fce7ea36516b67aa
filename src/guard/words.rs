//! Word lists and wildcards: matching that needs nothing compiled.

/// Whether `word` fits an entry of `list`, whose entries are separated by white space.
pub fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|pattern| fits(pattern, word))
}

/// Whether `text` fits `pattern`, in which `*` stands for any run of characters.
pub fn fits(pattern: &str, text: &str) -> bool {
    if !pattern.as_bytes().contains(&b'*') {
        return pattern == text;
    }
    let mut pieces = pattern.split('*');
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
    let middle = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

/// The last component of a path in either platform's spelling.
pub fn base_name(path: &str) -> &str {
    path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether a name is by all appearances a file's, for when the disk cannot say.
pub fn looks_like_file(name: &str) -> bool {
    const EXTENSIONS: &str = "bak c cc cjs conf cpp cs css csv db go gz h html ini java jpg js json jsonl jsx kt lcov \
        lock lockb log md mjs orig out pdf php pid png py pyc rb rej rs scss sh sql sqlite sqlite3 sum svg swift swp \
        tar tgz tmp toml ts tsbuildinfo tsx txt vue xml yaml yml zip";
    name.rsplit_once('.').is_some_and(|(stem, extension)| !stem.is_empty() && listed(EXTENSIONS, extension))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_run() {
        assert!(fits("*.egg-info", "한글.egg-info") && fits("a*b*c", "abc") && fits("*", ""));
        assert!(!fits("ab*ba", "aba") && !fits("a*b*c", "acb") && !fits("dist", "distro"));
    }
}
