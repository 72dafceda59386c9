//! Reading and writing codes.

use itertools::Itertools;
use lock_puzzle::{Error, Wheels};
use rstest::rstest;

use crate::naive::{Naive, seeds};

fn wheels(radices: &[u32], alphabet: &str) -> Result<Wheels, Error> {
    let plain = Wheels::mixed(radices)?;
    if alphabet.is_empty() { Ok(plain) } else { plain.with_alphabet(alphabet) }
}

#[rstest]
#[case(&[10; 4], "", "0-2-00-2", "0202")]
#[case(&[16; 4], "", "a0F3", "a0f3")]
#[case(&[36, 37], "", "35-36", "35-36")]
#[case(&[16], "", "12", "c")]
#[case(&[1000], "", "7", "7")]
#[case(&[3; 3], "XYZ", "zyX", "ZYX")]
#[case(&[4; 2], "aAbB", "Ab", "Ab")]
#[case(&[2, 3], "αβγ", "1-2", "βγ")]
fn codes_are_read_in_either_form(
    #[case] radices: &[u32],
    #[case] alphabet: &str,
    #[case] text: &str,
    #[case] printed: &str,
) {
    let wheels = wheels(radices, alphabet).unwrap();
    assert_eq!(wheels.format(&wheels.parse(text).unwrap()), printed);
}

#[rstest]
#[case(&[10; 4], "", "202", r#""202" has 3 digit(s), but the lock has 4 wheels; were leading zeros lost?"#)]
#[case(&[10; 4], "", "02022", r#""02022" has 5 position(s), but the lock has 4 wheel(s)"#)]
#[case(&[10; 4], "", "02a2", "has 'a' at wheel 3, which is past that wheel's radix of 10")]
#[case(&[10; 2], "", "0\u{1b}", r#""0\u{1b}" has '\u{1b}' at wheel 2, which is not a symbol"#)]
#[case(&[10], "", "0002", "has 4 position(s), but the lock has 1 wheel(s)")]
#[case(&[40; 2], "", "12", "must be 2 numbers joined by hyphens")]
#[case(&[40; 2], "", "1-40", "has 40 at wheel 2, which is past")]
#[case(&[40; 2], "", "1-99999999999", "has 99999999999 at wheel 2, which is past")]
#[case(&[40; 2], "", "+1-2", r#"has "+1" at wheel 1, which is not a decimal number"#)]
#[case(&[2; 2], "aB", "ab", "has 'b' at wheel 2")]
#[case(&[], "", "", "a lock has 1 to 10000 wheels, not 0")]
#[case(&[3, 0], "", "", "wheel 2 has radix 0")]
#[case(&[3], "aba", "", "the alphabet has 'a' twice")]
#[case(&[3], "a-b", "", "'-' cannot be in an alphabet")]
#[case(&[3], "ab", "", "the alphabet has 2 symbols, but the radix is 3")]
fn errors_name_the_code_and_the_cause(
    #[case] radices: &[u32],
    #[case] alphabet: &str,
    #[case] text: &str,
    #[case] message: &str,
) {
    let error =
        wheels(radices, alphabet).and_then(|wheels| wheels.parse(text)).unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn printing_then_parsing_gives_the_same_code() {
    for mut rng in seeds(2000) {
        let most = [1, 2, 10, 36, 37, 5000, u32::MAX][rng.usize(..7)];
        let naive = Naive::new(&(0..rng.usize(1..50)).map(|_| rng.u32(1..=most)).collect_vec());
        let (digits, radix) = (naive.random_code(&mut rng), *naive.radices.iter().max().unwrap());
        let code = naive.code(&digits);
        assert_eq!(naive.wheels.positions(&code).collect_vec(), digits);
        let alphabet: String = "9z_\"\\ßİ#é0".chars().take(radix as usize).collect();
        for wheels in
            [Ok(naive.wheels.clone()), naive.wheels.with_alphabet(&alphabet)].into_iter().flatten()
        {
            assert_eq!(wheels.parse(&wheels.format(&code)).as_ref(), Ok(&code));
        }
    }
}

/// Positions are read from a rounded fraction, which is nearest to going wrong in full limbs and
/// just before a carry.
#[rstest]
#[case(&[2; 63])]
#[case(&[10; 18])]
#[case(&[7; 22])]
#[case(&[(1 << 31) - 1, u32::MAX])]
#[case(&[3_037_000_499; 2])]
#[case(&[u32::MAX; 2])]
fn positions_are_exact_in_the_fullest_limbs(#[case] radices: &[u32]) {
    let naive = Naive::new(radices);
    for mut rng in seeds(500) {
        let (mut digits, from, is_last) =
            (naive.random_code(&mut rng), rng.usize(..radices.len()), rng.bool());
        (from..radices.len()).for_each(|at| digits[at] = u32::from(is_last) * (radices[at] - 1));
        assert_eq!(naive.wheels.positions(&naive.code(&digits)).collect_vec(), digits);
    }
}

#[test]
fn any_text_is_a_code_or_an_error() {
    let pieces = ["0", "1", "9", "z", "-", "-", "é", " ", "+", "4294967296", "\0"];
    for mut rng in seeds(20_000) {
        let wheels =
            Wheels::uniform(rng.usize(1..4), [1, 10, 36, u32::MAX][rng.usize(..4)]).unwrap();
        let text: String = (0..rng.usize(..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        match wheels.parse(&text) {
            Ok(code) => assert_eq!(wheels.parse(&wheels.format(&code)), Ok(code)),
            Err(error) => assert!(matches!(error, Error::Code { code, .. } if code == text)),
        }
    }
}
