//! File names as strings, without loss. A byte that is not UTF-8 becomes a private-use character.

use std::path::Path;

const ESCAPES: u32 = 0x10_FE00;

pub fn from_bytes(bytes: &[u8]) -> String {
    let mut name = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        name.push_str(chunk.valid());
        name.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(ESCAPES + u32::from(byte))));
    }
    name
}

/// A relative path, with `/` on every platform.
pub fn of(path: &Path) -> String {
    path.iter().map(|part| from_bytes(part.as_encoded_bytes())).collect::<Vec<_>>().join("/")
}

pub fn bytes(name: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(name.len());
    for c in name.chars() {
        match u32::from(c).checked_sub(ESCAPES).and_then(|byte| u8::try_from(byte).ok()) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// One line for `--stdin-paths`, which takes C quoting and has no `-z`.
pub fn quoted_line(name: &str) -> String {
    let escaped = bytes(name).into_iter().map(|byte| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"\n", escaped.collect::<String>())
}
