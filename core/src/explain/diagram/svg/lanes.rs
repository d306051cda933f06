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
        let fit_together = |left: &Picture, right: &Picture| {
            right.grid.is_second_view && (left.width + right.width) as u32 + GAP <= WIDTH
        };
        for line in pictures.chunk_by(fit_together) {
            self.y += GAP;
            for Picture { grid, .. } in line {
                let colour = tone(palette.operand(grid.rows[grid.rows.len() - 1].operand));
                self.paragraph(&[(&grid.title, colour), ("  ", INK), (&grid.caption.replace('`', ""), MUTED)], 11);
            }
            let mut x = 0;
            let mut height = 0;
            for picture in line {
                let percent = (100 * WIDTH / picture.width as u32).min(100);
                self.body += &format!("<g transform=\"translate({x}.5 {}.5) scale({percent}e-2)\">\n", self.y);
                self.picture(picture, &palette);
                self.body += "</g>\n";
                x += picture.width as u32 + GAP;
                height = height.max(picture.height as u32 * percent / 100);
            }
            self.y += height;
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
