//! Colours, and the heading that explains them.

use crate::dot::{Context, escape};

/// A colour, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

impl Colour {
    pub(crate) fn channels(self) -> [u8; 3] {
        let [_, channels @ ..] = self.0.to_be_bytes();
        channels
    }

    pub(crate) fn hex(self) -> [[u8; 2]; 3] {
        self.channels()
            .map(|byte| [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]))
    }

    pub(crate) fn is_dark(self) -> bool {
        let [red, green, blue] = self.channels().map(u32::from);
        299 * red + 587 * green + 114 * blue < 125_000
    }
}

pub const START: Colour = Colour(0x009e73);
pub const GOAL: Colour = Colour(0xcc3377);
pub const PATH: Colour = Colour(0xe8450a);
pub const PATH_FILL: Colour = Colour(0xffd98a);
pub const BLOCKED: Colour = Colour(0x1a1a1a);
pub const UNREACHED: Colour = Colour(0xe2e2e2);

/// Colours for the distances from 0 to `greatest`.
#[derive(Clone, Copy)]
pub struct Scale {
    pub greatest: u32,
    /// Pale enough to write on.
    pub is_pale: bool,
}

impl Scale {
    pub fn colour(&self, distance: u32) -> Colour {
        let share = f64::from(distance) / f64::from(self.greatest.max(1));
        let colorous::Color { r, g, b } = if self.is_pale {
            colorous::BLUES.eval_continuous(0.05 + 0.5 * share)
        } else {
            // The darkest end would pass for a blocked state.
            colorous::VIRIDIS.eval_continuous(1.0 - 0.88 * share)
        };
        Colour(u32::from_be_bytes([0, r, g, b]))
    }
}

fn in_html(colour: Colour) -> String {
    std::iter::once('#').chain(colour.hex().into_iter().flatten().map(char::from)).collect()
}

/// The graph's HTML-like label, which works under every layout engine.
pub fn heading(
    title: &str,
    keys: &[(Colour, &str)],
    scale: Option<Scale>,
    notes: &[String],
    size: f64,
) -> Vec<u8> {
    const TABLE: &str = r#"<table border="0" cellspacing="0" cellpadding="3">"#;
    let text = |text: &str| {
        let mut escaped = Vec::new();
        escape(&mut escaped, text, Context::Html);
        String::from_utf8(escaped).expect("escaping keeps characters whole")
    };
    let mut rows = Vec::new();
    if !title.trim().is_empty() {
        rows.push(format!(r#"<font point-size="{:.0}">{}</font>"#, 1.5 * size, text(title)));
    }
    let key = |&(colour, name): &(Colour, &str)| {
        format!(r#"<font color="{}">■</font> {}"#, in_html(colour), text(name))
    };
    if !keys.is_empty() {
        rows.push(keys.iter().map(key).collect::<Vec<_>>().join("     "));
    }
    if let Some(scale) = scale.filter(|scale| scale.greatest > 0) {
        let steps = u64::from(scale.greatest.min(if scale.greatest <= 20 { 20 } else { 10 }));
        let step = |nth: u64| {
            let distance = (nth * u64::from(scale.greatest) / steps) as u32;
            let (fill, width) = (scale.colour(distance), 2.0 * size);
            let ink = if fill.is_dark() { "white" } else { "black" };
            format!(
                r#"<td bgcolor="{}" width="{width:.0}"><font color="{ink}">{distance}</font></td>"#,
                in_html(fill)
            )
        };
        let cells: String = (0..=steps).map(step).collect();
        rows.push(format!(
            r#"{TABLE}<tr><td align="right">moves from the start </td>{cells}</tr></table>"#
        ));
    }
    rows.extend(notes.iter().map(|note| text(note)));
    rows.push(" ".into());
    let rows: String = rows.iter().map(|row| format!("<tr><td>{row}</td></tr>")).collect();
    format!("<{TABLE}{rows}</table>>").into_bytes()
}
