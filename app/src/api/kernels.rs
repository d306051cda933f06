//! The wasm side of `analyze` and `diff`.

use super::code::{Code, set};
use crate::json::to_js;
use crate::wording::no_such_kernel;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use wavebits_core::analysis::{Change, DiffOptions, Launch, choose_functions, pair_functions};
use wavebits_core::document::SourceMap;
use wavebits_core::explain::FlowChart;

#[wasm_bindgen]
impl Code {
    /// The first error on a line that gave no instruction, if there is one.
    #[wasm_bindgen(js_name = missingCode)]
    pub fn missing_code(&self) -> Array {
        self.convert(self.document.missing_code().into_iter())
    }

    /// Gives `{kernels, warnings}`.
    pub fn analyze(
        &self,
        kernel: Option<String>,
        workgroup_size: Option<u32>,
        dynamic_lds: u32,
        listing: bool,
        graph: Option<String>,
    ) -> Result<JsValue, String> {
        let document = &self.document;
        let functions = choose_functions(document.functions(), kernel.as_deref());
        kernel.filter(|_| functions.is_empty()).map_or(Ok(()), |name| Err(no_such_kernel(&name)))?;
        let sources = listing.then(|| SourceMap::new(document, &Vec::from_iter(&self.objects)));
        let kernels = Array::new();
        for function in &functions {
            let analysis = document.analyze(function, Launch { workgroup_size, dynamic_lds });
            let report = to_js(&analysis.report);
            sources
                .iter()
                .for_each(|sources| set(&report, "listing", to_js(&document.analysis_rows(&analysis, sources))));
            match graph.as_deref() {
                Some("svg") => set(&report, "graph", FlowChart::svg(&[&analysis.report])?),
                Some("dot") => set(&report, "graph", FlowChart::dot(&analysis.report)),
                Some(other) => return Err(format!("`graph` is `svg` or `dot`, not `{other}`")),
                None => {}
            }
            kernels.push(&report);
        }
        let result = js_sys::Object::new().into();
        set(&result, "kernels", kernels);
        set(&result, "warnings", to_js(&sources.map(|sources| sources.problems).unwrap_or_default()));
        Ok(result)
    }

    pub fn diff(
        &self,
        other: &Code,
        kernel: Option<String>,
        ignores_renaming: bool,
        context: usize,
    ) -> Result<Array, String> {
        let [old, new] = [self, other].map(|code| choose_functions(code.document.functions(), kernel.as_deref()));
        kernel.filter(|_| old.is_empty() && new.is_empty()).map_or(Ok(()), |name| Err(no_such_kernel(&name)))?;
        let differences = pair_functions(&old, &new).into_iter().map(|[one, two]| {
            let functions = [one.map(|index| &old[index]), two.map(|index| &new[index])];
            self.document.diff(&other.document, functions, DiffOptions { ignores_renaming, context })
        });
        Ok(differences.filter(|difference| difference.change != Change::Same).map(|it| to_js(&it)).collect())
    }
}
