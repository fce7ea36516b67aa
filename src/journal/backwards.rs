//! A file's lines from last to first, so that a long journal costs no more than its end.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

const FIRST_CHUNK: usize = 8 << 10;
const LARGEST_CHUNK: usize = 64 << 10;

pub struct Backwards {
    file: File,
    /// How many bytes lie before the buffer.
    unread: u64,
    buffer: Vec<u8>,
    /// How much of the buffer has not been handed out.
    end: usize,
}

impl Backwards {
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self { unread: file.metadata()?.len(), file, buffer: Vec::new(), end: 0 })
    }

    pub fn previous(&mut self) -> Option<&[u8]> {
        loop {
            let end = self.end;
            if let Some(newline) = memchr::memrchr(b'\n', &self.buffer[..end]) {
                self.end = newline;
                return Some(&self.buffer[newline + 1..end]);
            }
            if self.unread == 0 {
                self.end = 0;
                return (end > 0).then(|| &self.buffer[..end]);
            }
            self.refill().ok()?;
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        // A chunk at least as long as the part-read line keeps very long lines linear.
        let wanted = (self.buffer.len() * 2).clamp(FIRST_CHUNK, LARGEST_CHUNK).max(self.end);
        let length = self.unread.min(wanted as u64) as usize;
        self.unread -= length as u64;
        self.buffer.resize(length + self.end, 0);
        self.buffer.copy_within(..self.end, length);
        self.end += length;
        self.file.seek(SeekFrom::Start(self.unread))?;
        self.file.read_exact(&mut self.buffer[..length])
    }
}
