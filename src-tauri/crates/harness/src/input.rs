//! JSON as agents really send it: on a stream that may stay open, and with text cut anywhere.

use std::io::{BufReader, Read};

use crate::{Error, MAX_PAYLOAD_BYTES, Result};

/// Reads to the brace that closes the first object, or else to the end. It waits for nothing after
/// that brace, and leaves it to a parser to say whether this is JSON.
pub(crate) fn read_object(input: impl Read) -> Result<Vec<u8>> {
    let mut json = Vec::new();
    let mut depth = 0;
    let mut is_in_string = false;
    let mut is_escaped = false;
    for byte in BufReader::new(input).bytes() {
        let byte = byte.map_err(|error| Error::Payload(format!("cannot be read: {error}")))?;
        if json.len() == MAX_PAYLOAD_BYTES {
            return Err(Error::PayloadTooLarge);
        }
        json.push(byte);
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'{' => depth += 1,
            b'}' if depth <= 1 => break,
            b'}' => depth -= 1,
            _ => {}
        }
    }
    Ok(mend_text(&json))
}

/// The length of an escape such as `\u00e9`.
const ESCAPE_LENGTH: usize = 6;

/// Puts U+FFFD in the place of whatever in this JSON is no character: a byte that is not UTF-8, or
/// half of a surrogate pair, which JavaScript leaves where it cuts an emoji in two.
pub fn mend_text(json: &[u8]) -> Vec<u8> {
    let mut json = String::from_utf8_lossy(json).into_owned().into_bytes();
    let mut at = 0;
    while at < json.len() {
        if json[at] != b'\\' {
            at += 1;
            continue;
        }
        match (escaped_unit(&json, at), escaped_unit(&json, at + ESCAPE_LENGTH)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += ESCAPE_LENGTH,
            (Some(0xD800..=0xDFFF), _) => json[at..at + ESCAPE_LENGTH].copy_from_slice(b"\\ufffd"),
            _ => {}
        }
        // Past the escaped character too, which may itself be a backslash.
        at += 2;
    }
    json
}

/// The UTF-16 code unit that a `\u` escape at this place stands for.
fn escaped_unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + ESCAPE_LENGTH)?.strip_prefix(b"\\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_ends_at_its_own_brace() {
        let object = br#" {"a": {"b": "}\"}\\"}, "c": ["{"]}"#;
        let endless = object.chain(std::io::repeat(b' '));
        assert_eq!(read_object(endless).unwrap(), object);
    }

    #[test]
    fn only_half_of_a_pair_is_replaced() {
        for (sent, mended) in [
            (r"\ud83d\ude00 \u00e9 \\ud83d \", r"\ud83d\ude00 \u00e9 \\ud83d \"),
            (r"a\ud83d", r"a\ufffd"),
            (r"\uDE00\ud83d\n", r"\ufffd\ufffd\n"),
            (r"\ud83d\ud83d\ude00", r"\ufffd\ud83d\ude00"),
        ] {
            assert_eq!(mend_text(sent.as_bytes()), mended.as_bytes(), "{sent}");
        }
        assert_eq!(mend_text(b"a\xffb"), "a\u{fffd}b".as_bytes());
    }
}
