//! The wasm side of `run`.

use super::code::{Code, set};
use crate::json::to_js;
use js_sys::{Array, Object, Uint8Array};
use wasm_bindgen::prelude::*;
use wavebits_core::analysis::{Function, choose_functions};
use wavebits_core::machine::{Debugger, Goal, Input, Preset, Setup, parse_dimensions};

/// The only kernel among `functions`, or else their first.
fn choose(functions: Vec<Function>, name: Option<&str>) -> Result<Function, String> {
    let mut functions = choose_functions(functions, name);
    if functions.iter().any(Function::has_descriptor) {
        functions.retain(Function::has_descriptor);
    } else {
        functions.truncate(1);
    }
    if functions.len() > 1 {
        let names = Vec::from_iter(functions.iter().take(8).map(|function| function.name.as_str()));
        return Err(format!("choose one of {} kernels with `kernel`, such as {}", functions.len(), names.join(", ")));
    }
    functions.pop().ok_or_else(|| name.map_or("there is no code to run".into(), crate::wording::no_such_kernel))
}

/// Each is a string or a `Uint8Array`. No more is made or copied than the limit allows.
fn inputs(arguments: &[JsValue]) -> Result<Vec<Input>, String> {
    let arrays = arguments.iter().filter_map(JsValue::dyn_ref::<Uint8Array>);
    Input::check_size(arrays.map(|array| array.length() as usize).fold(0, usize::saturating_add))?;
    let mut inputs = Vec::new();
    let mut bytes = 0;
    for argument in arguments {
        let input = match argument.as_string() {
            Some(text) => Input::parse(&text)?,
            None => Input::Buffer(argument.unchecked_ref::<Uint8Array>().to_vec()),
        };
        bytes += if let Input::Buffer(buffer) = &input { buffer.len() } else { 0 };
        Input::check_size(bytes)?;
        inputs.push(input);
    }
    Ok(inputs)
}

#[wasm_bindgen]
impl Code {
    /// Gives `{steps, buffers, warnings}`, and `{registers}` for code with no descriptor.
    #[expect(clippy::too_many_arguments, reason = "JavaScript passes each option by itself")]
    pub fn run(
        &self,
        kernel: Option<String>,
        groups: Option<String>,
        group_size: Option<String>,
        arguments: Vec<JsValue>,
        presets: Vec<String>,
        dynamic_lds: u32,
        max_steps: Option<f64>,
    ) -> Result<JsValue, String> {
        let function = choose(self.document.functions(), kernel.as_deref())?;
        let setup = Setup {
            groups: groups.as_deref().map(parse_dimensions).transpose()?,
            group_size: group_size.as_deref().map(parse_dimensions).transpose()?,
            arguments: inputs(&arguments)?,
            dynamic_lds,
            presets: presets.iter().map(|text| Preset::parse(text)).collect::<Result<_, _>>()?,
            max_steps: max_steps.map(|steps| steps as u64),
        };
        let mut debugger = Debugger::new(self.document.dispatch(&function, setup)?, 0, 0)?;
        debugger.go(Goal::Places(Vec::new()));
        while !debugger.work(u32::MAX) {}
        if let Some(stop) = debugger.stop() {
            let line = stop.place.and_then(|place| self.document.line_of_place(place));
            return Err(line.map_or(stop.to_string(), |line| format!("line {}: {stop}", line + 1)));
        }
        let buffers = Array::new();
        for buffer in debugger.dispatch().buffers() {
            let Some(argument) = buffer.argument else { continue };
            let object = Object::new().into();
            set(&object, "argument", argument as u32);
            set(&object, "name", &buffer.name);
            set(&object, "bytes", Uint8Array::from(&buffer.read(0..buffer.len())[..]));
            buffers.push(&object);
        }
        let result = Object::new().into();
        set(&result, "steps", debugger.dispatch().steps() as f64);
        set(&result, "buffers", buffers);
        set(&result, "warnings", to_js(&debugger.notes()));
        if !function.has_descriptor() {
            set(&result, "registers", to_js(debugger.wave()));
        }
        Ok(result)
    }
}
