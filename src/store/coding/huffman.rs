//! Huffman codes of limited length.

/// The most bits in a code.
pub const LONGEST: u8 = 12;
/// In place of a length, for a symbol that has no code.
pub const ABSENT: u8 = LONGEST + 1;

/// The length of each symbol's code, given how often it occurs. They make a complete code, so a
/// lone symbol takes no bits, and the first stands in if none occurs.
pub fn lengths(counts: &[u32]) -> Vec<u8> {
    let mut leaves: Vec<(u32, usize)> =
        counts.iter().copied().zip(0..).filter(|&(count, _)| count > 0).collect();
    if leaves.is_empty() {
        leaves.push((1, 0));
    }
    leaves.sort_unstable();
    // Raising the rarest counts makes the tree shallower, at a small cost.
    let total: u64 = counts.iter().map(|&count| u64::from(count)).sum();
    let mut floor = (total >> LONGEST).max(1);
    loop {
        let depths = depths(leaves.iter().map(|leaf| floor.max(leaf.0.into())).collect());
        if depths.iter().all(|&depth| depth <= LONGEST) {
            let mut lengths = vec![ABSENT; counts.len()];
            leaves.iter().zip(depths).for_each(|(leaf, depth)| lengths[leaf.1] = depth);
            return lengths;
        }
        floor += floor.div_ceil(2);
    }
}

/// The depth of each leaf in Huffman's tree over these rising weights.
fn depths(mut weights: Vec<u64>) -> Vec<u8> {
    let leaves = weights.len();
    let mut parents = vec![0; 2 * leaves - 1];
    // Inner nodes are made in rising order too, so the lightest node heads one of two queues.
    let (mut leaf, mut inner) = (0, leaves);
    for node in leaves..parents.len() {
        let mut weight = 0;
        for _ in 0..2 {
            let is_leaf = leaf < leaves && (inner == node || weights[leaf] <= weights[inner]);
            let child = if is_leaf { &mut leaf } else { &mut inner };
            (weight, parents[*child]) = (weight + weights[*child], node);
            *child += 1;
        }
        weights.push(weight);
    }
    let mut depths = vec![0; parents.len()];
    for node in (0..parents.len() - 1).rev() {
        depths[node] = depths[parents[node]] + 1;
    }
    depths.truncate(leaves);
    depths
}

/// Whether every string of bits starts with exactly one code of these lengths.
pub fn is_complete(lengths: &[u8]) -> bool {
    let share = |&length: &u8| (1u32 << LONGEST) >> length;
    lengths.iter().map(share).sum::<u32>() == 1 << LONGEST
}

/// The canonical code of each symbol, with its first bit lowest. An absent one gets any number.
pub fn codes(lengths: &[u8]) -> impl Iterator<Item = u32> {
    // Codes are handed out as fractions of 32 bits: the short ones first, then by symbol.
    let step = |length: u8| (1u64 << 32) >> length;
    let mut next = [0; ABSENT as usize + 2];
    lengths.iter().for_each(|&length| next[usize::from(length) + 1] += step(length));
    (1..next.len()).for_each(|length| next[length] += next[length - 1]);
    lengths.iter().map(move |&length| {
        let code = next[usize::from(length)] as u32;
        next[usize::from(length)] += step(length);
        code.reverse_bits()
    })
}
