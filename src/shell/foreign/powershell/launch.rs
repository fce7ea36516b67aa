//! The script on a `pwsh` or `powershell` command line.

use crate::shell::Word;
use crate::words::Words;

const VALUED: Words =
    Words("executionpolicy ep ex exec windowstyle w workingdirectory wd outputformat inputformat version");

/// `None` when the script is a file. It is empty when it comes from standard input.
pub fn script(mut args: &[Word]) -> Option<Word> {
    while let Some((first, rest)) = args.split_first() {
        let Some(flag) = first.head().strip_prefix(['-', '/']).map(str::to_lowercase) else {
            return (!first.text().to_lowercase().ends_with(".ps1")).then(|| Word::join(args, " "));
        };
        args = match flag.as_str() {
            "" => break,
            _ if "command".starts_with(&flag) && rest.first().is_some_and(|script| script.head() == "-") => break,
            _ if "command".starts_with(&flag) => return Some(Word::join(rest, " ")),
            _ if "encodedcommand".starts_with(&flag) || flag == "ec" => {
                return Some(decode(rest.first()?.literal()?)?.into());
            }
            _ if "file".starts_with(&flag) => return None,
            _ if VALUED.has(&flag) => rest.get(1..)?,
            _ => rest,
        };
    }
    Some(Word::default())
}

/// Base64 of UTF-16, low byte first.
fn decode(encoded: &str) -> Option<String> {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let (mut bytes, mut bits, mut count) = (Vec::new(), 0_usize, 0);
    for digit in encoded.trim_end_matches('=').bytes() {
        bits = bits << 6 | DIGITS.iter().position(|&known| known == digit)?;
        count += 6;
        if count >= 8 {
            count -= 8;
            bytes.push((bits >> count) as u8);
        }
    }
    let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
    String::from_utf16(&units).ok()
}
