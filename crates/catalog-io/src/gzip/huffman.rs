//! Prefix codes as deflate defines them (RFC 1951, section 3.2.2).

/// Four codes of this length and an unfinished byte fit in 64 bits.
const LONGEST: usize = 14;

/// A symbol's bits, the first one lowest.
#[derive(Clone, Copy, Default)]
pub(super) struct Code {
    pub(super) bits: u16,
    pub(super) length: u16,
}

/// A complete code for symbols that occur this often.
pub(super) fn codes<const N: usize>(mut counts: [u32; N]) -> [Code; N] {
    // A complete code needs two symbols.
    counts[..2]
        .iter_mut()
        .for_each(|count| *count = (*count).max(1));
    let mut symbols: Vec<_> = (0..N).filter(|&symbol| counts[symbol] > 0).collect();
    symbols.sort_by_key(|&symbol| counts[symbol]);
    // Rare symbols are taken as ever more common, until no code is too long.
    let mut least = counts.iter().sum::<u32>() >> LONGEST;
    let depths = loop {
        let depths = depths(
            symbols
                .iter()
                .map(|&symbol| counts[symbol].max(least))
                .collect(),
        );
        if depths.iter().all(|&depth| usize::from(depth) <= LONGEST) {
            break depths;
        }
        least = 2 * least + 1;
    };
    let mut ordered: Vec<_> = depths.into_iter().zip(symbols).collect();
    ordered.sort_unstable();
    // `next` holds the coming code in its highest bits.
    let (mut codes, mut next) = ([Code::default(); N], 0u16);
    for (length, symbol) in ordered {
        codes[symbol] = Code {
            bits: next.reverse_bits(),
            length,
        };
        next = next.wrapping_add(1 << (16 - length));
    }
    codes
}

/// The depths of leaves of these rising weights in Huffman's tree.
fn depths(mut weights: Vec<u32>) -> Vec<u16> {
    let leaves = weights.len();
    let mut parents = vec![0; 2 * leaves - 1];
    // Branches are made in rising order too, so the lightest node heads one of two queues.
    let (mut leaf, mut branch) = (0, leaves);
    for parent in leaves..parents.len() {
        let mut weight = 0;
        for _ in 0..2 {
            let is_leaf = leaf < leaves && (branch == parent || weights[leaf] <= weights[branch]);
            let child = if is_leaf { &mut leaf } else { &mut branch };
            parents[*child] = parent;
            weight += weights[*child];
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_of_the_standard_gets_its_codes() {
        let spelt = codes([2, 2, 2, 2, 2, 4, 1, 1]).map(|Code { bits, length }| {
            (0..length)
                .map(|bit| (bits >> bit & 1).to_string())
                .collect::<String>()
        });
        assert_eq!(
            spelt,
            ["010", "011", "100", "101", "110", "00", "1110", "1111"]
        );
    }

    #[test]
    fn the_deepest_tree_is_cut_down_and_stays_complete() {
        let mut counts = [1; 25];
        (2..counts.len()).for_each(|at| counts[at] = counts[at - 1] + counts[at - 2]);
        let lengths = codes(counts).map(|code| usize::from(code.length));
        assert!(lengths.iter().all(|length| (1..=LONGEST).contains(length)));
        let shares = lengths.map(|length| 1 << (LONGEST - length));
        assert_eq!(shares.iter().sum::<u32>(), 1 << LONGEST);
    }
}
