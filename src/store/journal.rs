//! A journal's lines. Each is a record's RON, a tab and that text's CRC-32: a torn sector can leave RON that still parses.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Record, format1, format2, numbers};

/// Why a line gives no record.
#[derive(Debug)]
pub enum LineError {
    Damaged(String),
    LaterFormat { format: u32, latest: u32 },
}

/// What the records with a plan have in any format.
#[derive(Deserialize)]
enum Version {
    Start { format: u32 },
    Replan(IgnoredAny),
}

pub fn encode(record: &Record) -> String {
    let text = match format1::Record::of(record) {
        Some(stored) => ron::to_string(&stored),
        None => format2::Record::of(record).iter().map(ron::to_string).collect(),
    };
    let text = text.expect("a record holds only what RON can write");
    format!("{text}\t{:08x}\n", crc32fast::hash(text.as_bytes()))
}

pub fn decode(line: &[u8]) -> Result<Record, LineError> {
    let text = checked_text(line).ok_or_else(|| LineError::Damaged("its checksum does not match".into()))?;
    let damaged = |error: ron::error::SpannedError| LineError::Damaged(error.code.to_string());
    let has_new_plan = match ron::from_str(text) {
        Ok(Version::Start { format: 0 }) => return Err(LineError::Damaged("there is no format 0".into())),
        Ok(Version::Start { format }) if format > format2::VERSION => {
            return Err(LineError::LaterFormat { format, latest: format2::VERSION });
        }
        Ok(Version::Start { format }) => format > format1::VERSION,
        Ok(Version::Replan(_)) => true,
        Err(_) => false,
    };
    if has_new_plan {
        return numbers::from_ron::<format2::Record>(text).map(Into::into).map_err(damaged);
    }
    numbers::from_ron::<format1::Record>(text).map(Into::into).map_err(damaged)
}

/// A line's RON, if the line is whole.
fn checked_text(line: &[u8]) -> Option<&str> {
    let line = str::from_utf8(line).ok()?.strip_suffix('\n')?;
    let (text, checksum) = line.trim_end().rsplit_once('\t')?;
    (u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(text.as_bytes()))).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_record_but_the_first_is_written_as_the_first_release_wrote_it() {
        let spectrum = "(start_nm:380.0,step_nm:5.0,per_nm:[1e-7,-0.5])";
        let rarer = [
            r#"Reject(index:3,why:"the user asked for a retake")"#.to_owned(),
            r#"Incident((seconds:1.5,levels:(0.0,9.0,0.0),what:"no reply"))"#.to_owned(),
            r#"Amend((display:"a",knobs:"b",notes:"c",settle_ms:60))"#.to_owned(),
            format!(r#"Borrow(name:"d",guns:({spectrum},{spectrum},{spectrum}))"#),
        ];
        let journal = include_str!("../../tests/fixtures/format-1/unfinished.ron.journal");
        let stored = journal.lines().skip(1).filter_map(|line| Some(line.split_once('\t')?.0.to_owned()));
        for text in stored.chain(rarer) {
            let line = format!("{text}\t{:08x}\n", crc32fast::hash(text.as_bytes()));
            assert_eq!(encode(&decode(line.as_bytes()).unwrap()), line);
        }
    }
}
