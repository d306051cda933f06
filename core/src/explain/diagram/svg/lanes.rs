//! Draws the figures of lanes, bytes and matrices under an instruction's bits.

use super::{FRAME, INK, MUTED, Svg, WIDTH, tone};
use crate::explain::Explanation;
use crate::explain::diagram::Palette;
use crate::explain::lanes::{CELL_FONT, Picture, pictures};
use alloc::format;

const RULE: &str = "#dcdfe5";
const GAP: u32 = 12;

impl Svg {
    /// Adds the figures of what the last instruction does across lanes and bytes, if it has any.
    pub fn add_lanes(&mut self, explanation: &Explanation) {
        let Some(lanes) = &explanation.lanes else { return };
        let palette = Palette::new(&explanation.tokens);
        self.y += GAP;
        for sentence in lanes.sentences() {
            self.paragraph(&[(&sentence.replace('`', ""), INK)], 11);
        }
        let pictures = pictures(lanes.grids(u64::MAX), WIDTH as usize);
        for line in pictures.chunk_by(|_, next| next.is_beside) {
            let width = line.iter().map(|picture| picture.width as u32 + GAP).sum::<u32>() - GAP;
            let percent = (100 * WIDTH / width).min(100);
            let top = self.y + GAP;
            let mut x = 0;
            for picture in line {
                let grid = &picture.grid;
                let colour = tone(palette.operand(grid.rows[grid.rows.len() - 1].operand));
                self.body += &format!("<g transform=\"translate({x} {top}) scale({percent}e-2)\">\n");
                self.y = 0;
                self.paragraph(&[(&grid.title, colour)], 11);
                self.paragraph(&[(&grid.caption.replace('`', ""), MUTED)], 9);
                self.body += &format!("<g transform=\"translate(0.5 {}.5)\">\n", self.y);
                self.picture(picture, &palette);
                self.body += "</g>\n</g>\n";
                x += (picture.width as u32 + GAP) * percent / 100;
            }
            let height = line.iter().map(|picture| picture.height as u32).max().unwrap_or(0);
            self.y = top + (self.y + height) * percent / 100;
        }
    }

    fn picture(&mut self, picture: &Picture, palette: &Palette) {
        for (operand, path) in &picture.tints {
            let colour = tone(palette.operand(*operand));
            self.body += &format!("<path d=\"{path}\" fill=\"{colour}\" fill-opacity=\"0.12\"/>\n");
        }
        for (path, colour) in [(&picture.rules, RULE), (&picture.frame, FRAME), (&picture.wires, MUTED)] {
            self.body += &format!("<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\"/>\n");
        }
        for label in &picture.labels {
            self.text(
                label.x as u32,
                label.y as u32,
                CELL_FONT,
                if label.is_margin { MUTED } else { INK },
                "",
                &label.text,
            );
        }
    }
}
