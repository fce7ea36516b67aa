//! Reading a text from its front.

pub trait Cursor<'a> {
    /// What is still to be read.
    fn unread(&mut self) -> &mut &'a str;

    fn eat(&mut self, text: &str) -> bool {
        let rest = self.unread();
        rest.strip_prefix(text).map(|after| *rest = after).is_some()
    }

    fn next_char(&mut self) -> Option<char> {
        let rest = self.unread();
        let mut chars = rest.chars();
        let next = chars.next();
        *rest = chars.as_str();
        next
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.unread();
        let (taken, after) = rest.split_at(rest.find(|c| !keep(c)).unwrap_or(rest.len()));
        *rest = after;
        taken
    }
}
