//! Rising numbers, stored as the gaps between them in LEB128. Most gaps take one byte.

/// A list that is being written.
#[derive(Default)]
pub struct GapList {
    bytes: Vec<u8>,
    last: u32,
}

impl GapList {
    /// Adds a number, which is at least the one before.
    #[inline(always)]
    pub fn push(&mut self, number: u32) {
        let mut gap = number - self.last;
        self.last = number;
        while gap >= 0x80 {
            self.bytes.push(gap as u8 | 0x80);
            gap >>= 7;
        }
        self.bytes.push(gap as u8);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.last = 0;
    }
}

/// The numbers of a list.
#[inline(always)]
pub fn numbers(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let (mut bytes, mut number) = (bytes.iter(), 0);
    std::iter::from_fn(move || {
        let mut shift = 0;
        loop {
            let byte = *bytes.next()?;
            number += u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
            shift += 7;
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_come_back() {
        let given = [0, 0, 127, 255, 256, 70_000, u32::MAX];
        let mut list = super::GapList::default();
        given.iter().for_each(|&number| list.push(number));
        assert!(super::numbers(list.bytes()).eq(given));
    }
}
