//! A cursor over untrusted bytes, for which running out means a damaged file.

use super::DecodeError;

pub struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// What has been taken since `rest` gave this.
    pub fn since(&self, start: &'a [u8]) -> &'a [u8] {
        &start[..start.len() - self.rest.len()]
    }

    pub fn take(&mut self, length: impl TryInto<usize>) -> Result<&'a [u8], DecodeError> {
        let length = length.try_into().map_err(|_| DecodeError::Damaged)?;
        self.rest.split_off(..length).ok_or(DecodeError::Damaged)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        self.take(N)?.try_into().map_err(|_| DecodeError::Damaged)
    }

    /// Reads an unsigned number of up to four bytes.
    pub fn big_endian(&mut self, length: usize) -> Result<u32, DecodeError> {
        Ok(self.take(length)?.iter().fold(0, append_byte))
    }

    /// Reads an unsigned number of up to four bytes.
    pub fn little_endian(&mut self, length: usize) -> Result<u32, DecodeError> {
        Ok(self.take(length)?.iter().rev().fold(0, append_byte))
    }
}

fn append_byte(number: u32, byte: &u8) -> u32 {
    number << 8 | u32::from(*byte)
}
