//! Draws a count into the corner of the tray's icon, since many trays show no text beside it.

const GROUND: [u8; 4] = [0xf5, 0xc0, 0x5a, 0xff];
const INK: [u8; 4] = [0x0d, 0x11, 0x17, 0xff];

/// Each digit is five rows of three dots. In octal, a row is one figure.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
/// The side of a dot, in pixels.
const DOT: usize = 3;
const MARGIN: usize = 2;
const LARGEST: u32 = 99;

/// `pixels` is a square of RGBA, whose `side` is 32 or more.
pub fn draw(pixels: &mut [u8], side: usize, count: u32) {
    let digits = count.min(LARGEST).to_string();
    let width = (4 * digits.len() - 1) * DOT + 2 * MARGIN;
    let height = 5 * DOT + 2 * MARGIN;
    let (left, top) = (side - width, side - height);
    let mut fill = |x: usize, y: usize, width: usize, height: usize, colour: [u8; 4]| {
        for row in y..y + height {
            let start = (row * side + x) * 4;
            pixels[start..start + width * 4].copy_from_slice(&colour.repeat(width));
        }
    };
    fill(left, top, width, height, GROUND);
    for (place, digit) in digits.bytes().enumerate() {
        let shape = DIGITS[usize::from(digit - b'0')];
        for dot in 0..15 {
            if shape & (1 << (14 - dot)) != 0 {
                let x = left + MARGIN + (4 * place + dot % 3) * DOT;
                fill(x, top + MARGIN + dot / 3 * DOT, DOT, DOT, INK);
            }
        }
    }
}
