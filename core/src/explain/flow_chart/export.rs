//! Writes flow graphs as files: SVG and DOT.

use super::{FlowChart, MARGIN, Node, detail, title};
use crate::analysis::{Exit, Report};
use crate::explain::diagram::svg::{FRAME, INK, MUTED, escape};
use crate::formats::printable;
use alloc::{format, string::String};

impl FlowChart {
    /// A standalone picture of some functions, one below another.
    pub fn svg(reports: &[&Report]) -> Result<String, String> {
        if reports.iter().map(|report| report.blocks.len()).sum::<usize>() > Self::MOST_BLOCKS {
            return Err(format!(
                "the graph is over the limit of {} blocks in one picture; DOT has none",
                Self::MOST_BLOCKS
            ));
        }
        let [box_width, box_height] = Self::BOX;
        let mut body = String::new();
        let mut width = 0;
        let mut height = 0;
        for report in reports {
            let chart = Self::new(report, 0..report.blocks.len());
            let name = escape(&String::from_iter(report.summary.title().chars().take(80)));
            body += &format!(
                "<text x=\"{MARGIN}\" y=\"{}\" font-size=\"13\" font-weight=\"bold\">{name}</text>\n",
                height + 24
            );
            body += &format!("<g transform=\"translate(0 {})\">\n", height + 24);
            for arrow in &chart.arrows {
                body += &format!("<path d=\"{}\" fill=\"none\" stroke=\"{MUTED}\"/>\n", arrow.path);
            }
            for Node { top, title, detail, tint, is_unknown, .. } in &chart.nodes {
                let dashes = if *is_unknown { " stroke-dasharray=\"4 3\"" } else { "" };
                body += &format!(
                    "<g transform=\"translate({} {top})\"><rect width=\"{box_width}\" height=\"{box_height}\" fill=\"#1650b0\" \
                     fill-opacity=\"{tint}\" stroke=\"{FRAME}\"{dashes}/><text x=\"8\" y=\"16\" font-weight=\"bold\">{}</text>\
                     <text x=\"8\" y=\"31\" font-size=\"9.5\" fill=\"{MUTED}\">{detail}</text></g>\n",
                    chart.left,
                    escape(title)
                );
            }
            body += "</g>\n";
            width = chart.width.max(width).max(2 * MARGIN + 8 * name.chars().count().min(80) as u32);
            height += chart.height + 24;
        }
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"Menlo, Consolas, 'DejaVu Sans Mono', monospace\" \
             font-size=\"12\" fill=\"{INK}\">\n<title>Flow graph</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n"
        ))
    }

    /// One function as a graph for Graphviz. A branch is a solid edge, and falling through a dashed one.
    pub fn dot(report: &Report) -> String {
        // Graphviz reads escapes and HTML entities in a label.
        let quoted = |text: &str| printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        let mut dot = format!("digraph {{\n  label=\"{}\"; labelloc=t;\n", quoted(report.summary.title()));
        dot += "  node [shape=box, fontname=monospace];\n";
        for (index, block) in report.blocks.iter().enumerate() {
            let style = if block.exit == Some(Exit::Unknown) { ", style=dashed" } else { "" };
            dot += &format!("  b{index} [label=\"{}\\n{}\"{style}];\n", quoted(&title(block)), detail(block));
            dot.extend(block.next.map(|next| format!("  b{index} -> b{next} [style=dashed];\n")));
            dot.extend(block.taken.map(|taken| format!("  b{index} -> b{taken};\n")));
        }
        dot + "}\n"
    }
}
