//! How many positions each slot stands for.

use super::EndingKernel;
use crate::game::Side;
use crate::games::cube::cells::{Set, members};
use crate::games::cube::kings::KingPair;
use crate::games::cube::placement::turned;
use crate::games::cube::setting::{Setting, Settings};

impl EndingKernel {
    /// Sets the weights of a shard's slots, which start at 0: the images of each legal position.
    pub(in crate::games::cube) fn weigh(&self, shard: usize, weights: &mut [u8]) {
        let men = self.index.placements.men().len();
        let settings = Settings::new(&self.index, men.saturating_sub(1));
        let (white, black) = weights.split_at_mut(self.shards[shard].len as usize);
        for (first, row) in self.rows(shard) {
            let mut planes = [&mut white[first as usize..], &mut black[first as usize..]];
            if men == 0 {
                let weight = self.symmetries() / (1 + row.mirrors.len() as u8);
                planes.iter_mut().for_each(|plane| plane[0] = weight);
            }
            for setting in (0..settings.len()).filter_map(|it| settings.get(row.kings, it)) {
                self.weigh_setting(row, &setting, &mut planes);
            }
        }
    }

    fn symmetries(&self) -> u8 {
        self.index.pairs.symmetries.len() as u8
    }

    /// The last man is free. Unless he has a twin, his cells are a run of slots, and most often the
    /// other men alone decide whether a mirror image has those slots instead.
    fn weigh_setting(&self, row: &KingPair, setting: &Setting, planes: &mut [&mut [u8]; 2]) {
        let (numbers, last) = (&self.index.placements, setting.free);
        let legal = [Side::White, Side::Black].map(|mover| setting.legal(mover));
        let mut lanes = legal[0] | legal[1];
        if numbers.terms_if_alone(last).is_some() {
            let first = numbers.number(setting.placement);
            let images = row.mirrors.iter().map(|mirror| {
                let mut image = turned(setting.placement, mirror);
                image[last] = 0;
                numbers.number(image)
            });
            match images.min().filter(|&image| image <= first) {
                Some(image) if image < first => return,
                Some(_) => {}
                None => {
                    let cells = usize::from(self.index.ending.geometry().cells());
                    for (plane, legal) in planes.iter_mut().zip(legal) {
                        let weights = as_bytes(legal, self.symmetries());
                        plane[first as usize..][..cells].copy_from_slice(&weights[..cells]);
                    }
                    return;
                }
            }
        } else {
            lanes &= Set::MAX << setting.placement[last - 1];
        }
        for cell in members(lanes) {
            let placement = setting.remainder(last, cell).placement;
            let number = numbers.number(placement);
            let weight = match self.self_images(row, number, placement) {
                None => continue,
                Some(1) => self.symmetries(),
                Some(same) => self.symmetries() / same,
            };
            for (plane, legal) in planes.iter_mut().zip(legal) {
                plane[number as usize] = weight * (legal >> cell & 1) as u8;
            }
        }
    }
}

/// A byte for each cell: `weight` if the set has it, and else 0.
fn as_bytes(set: Set, weight: u8) -> [u8; 128] {
    let mut bytes = [0; 128];
    for (eight, bits) in bytes.as_chunks_mut().0.iter_mut().zip(set.to_le_bytes()) {
        // Each byte keeps one of the bits, and the sum carries that bit to the top.
        let kept = (u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
        let ones = (kept + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101;
        *eight = (ones * u64::from(weight)).to_le_bytes();
    }
    bytes
}
