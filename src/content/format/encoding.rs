//! From a file's bytes to text, and back. Exports are in UTF-8, so the web player reads only that.

/// How a file was saved.
#[derive(Clone, Copy)]
#[cfg_attr(
    target_arch = "wasm32",
    expect(dead_code, reason = "the web player writes no text files")
)]
pub struct Encoding {
    #[cfg(not(target_arch = "wasm32"))]
    charset: &'static encoding_rs::Encoding,
    has_mark: bool,
    /// Lines are counted by `\n`, which a classic Mac file has none of, so its text is given those.
    has_cr_endings: bool,
}

pub struct Decoded {
    pub text: String,
    pub encoding: Encoding,
    /// Why the file is not plainly Unicode text.
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "the web player guesses nothing"))]
pub enum Flaw {
    /// It is in a regional encoding, such as Windows-1252, which no file names.
    Guessed {
        name: &'static str,
        is_doubtful: bool,
    },
    Damaged,
    Zeros,
}

impl Flaw {
    /// Why the file is not taken, in words that follow its name.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Guessed { .. } => "is not UTF-8",
            Self::Damaged => "is not UTF-8, or its text is damaged",
            Self::Zeros => {
                "has zero bytes, so it is UTF-16 with no byte order mark, or is not text"
            }
        }
    }
}

pub fn decode(bytes: &[u8]) -> Decoded {
    let mut decoded = decode_characters(bytes);
    let Decoded { text, encoding, flaw } = &mut decoded;
    if text.contains('\0') {
        *flaw = Some(Flaw::Zeros);
    }
    if !text.contains('\n') && text.contains('\r') {
        (*text, encoding.has_cr_endings) = (text.replace('\r', "\n"), true);
    }
    decoded
}

#[cfg(not(target_arch = "wasm32"))]
fn decode_characters(bytes: &[u8]) -> Decoded {
    use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
    /// Guessing is slow, and more than this would not improve it.
    const SAMPLE_BYTES: usize = 256 << 10;

    let marked = encoding_rs::Encoding::for_bom(bytes).map(|(charset, _)| charset);
    let (charset, guess) =
        match marked.ok_or(()).or_else(|()| str::from_utf8(bytes).map(|_| encoding_rs::UTF_8)) {
            Ok(charset) => (charset, None),
            Err(error) => {
                let sample = &bytes[..bytes.len().min(error.valid_up_to() + SAMPLE_BYTES)];
                let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
                detector.feed(sample, sample.len() == bytes.len());
                // Without the hint, a short Western text is often taken for something else.
                let [hinted, plain] =
                    [Some(&b"uk"[..]), None].map(|hint| detector.guess(hint, Utf8Detection::Deny));
                let is_doubtful = hinted.decode(sample).0 != plain.decode(sample).0;
                (hinted, Some(Flaw::Guessed { name: hinted.name(), is_doubtful }))
            }
        };
    let (text, _, is_damaged) = charset.decode(bytes);
    let encoding = Encoding { charset, has_mark: marked.is_some(), has_cr_endings: false };
    Decoded {
        text: text.into(),
        encoding,
        flaw: if is_damaged { Some(Flaw::Damaged) } else { guess },
    }
}

#[cfg(target_arch = "wasm32")]
fn decode_characters(bytes: &[u8]) -> Decoded {
    let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{FEFF}').into();
    let flaw = str::from_utf8(bytes).err().map(|_| Flaw::Damaged);
    Decoded { text, encoding: Encoding { has_mark: false, has_cr_endings: false }, flaw }
}

#[cfg(not(target_arch = "wasm32"))]
impl Encoding {
    /// A character that a regional encoding lacks is not read back as itself.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.has_mark { "\u{FEFF}" } else { "" };
        let text =
            mark.to_string() + &text.replace('\n', if self.has_cr_endings { "\r" } else { "\n" });
        match self.charset.name() {
            "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => self.charset.encode(&text).0.into(),
        }
    }
}
