//! Turns the code of a row into nodes, for one instruction.

use super::Refusal;
use super::binding::{Binding, Finish, Home};
use super::builder::{Builder, Kind, Value};
use super::control::Control;
use super::expression::{Expression, Operator, Statement, Variable, statements};
use super::operands::Unpacked;
use super::row::{self, Remark};
use super::types::{Shape, Type};
use super::{functions, wave};
use crate::isa::OpName;
use crate::lanes::{Rest, wave_size};
use alloc::{format, vec::Vec};
use wavebits_alu::{Float, Node};

/// The name of what lies at a lane's address.
pub(super) const MEM: &str = "mem";
/// The names that have a type even in a form that lacks the operand.
pub(super) const OPERANDS: [&str; 7] = ["d", "e", "carry", "a", "b", "c", MEM];
const MODIFIERS: [OpName; 4] = [OpName::Clamp, OpName::Bitop3, OpName::NegLo, OpName::NegHi];

type Constant = fn(&mut Compiler) -> Value;

/// Each with its name, and with words for a reader.
pub(super) const CONSTANTS: [(&str, &str, Constant); 11] = [
    ("lane", "lane is the lane's number.", |it| it.builder.node(Node::Lane, Kind::Signed)),
    ("lanes", "lanes is the size of the wave.", |it| it.builder.integer(it.lanes().into())),
    ("half", "half is 1 for the high half of the result.", |it| it.builder.integer(it.half as i64)),
    ("ieee", "ieee is MODE's IEEE bit, and 0 from gfx12 on.", |it| {
        it.builder.integer(it.builder.mode.is_ieee().into())
    }),
    ("fp16_ovfl", "fp16_ovfl is MODE's FP16_OVFL bit.", |it| {
        it.builder.integer(it.builder.mode.saturates(Float::F16).into())
    }),
    ("width", "width is the type's size in bits.", |it| it.builder.integer(it.builder.row.usual().width().into())),
    ("precision", "precision is the bits of the mantissa.", |it| {
        it.builder.integer(it.builder.usual_format().precision().into())
    }),
    ("tiny", "tiny is the smallest normal number.", |it| it.builder.float(it.builder.usual_format().tiny())),
    ("huge", "huge is the largest finite number.", |it| it.builder.float(it.builder.usual_format().huge())),
    ("infinity", "", |it| it.builder.float(f64::INFINITY)),
    ("nan", "", |it| it.builder.float(f64::from_bits(0x7ff8 << 48))),
];

/// A name, an element of it, and a displacement of its register.
type Key = (&'static str, u32, u32);

/// What a row's code asks for, beside its program.
#[derive(Default)]
pub(super) struct Needs {
    pub controls: Vec<Control>,
    pub reads_memory: bool,
    pub writes_memory: bool,
    /// Whether an index leads past the last register.
    pub leaves_registers: bool,
    /// How many rows of vectors it reaches.
    pub rows: usize,
}

pub(super) struct Compiler<'a> {
    pub builder: &'a mut Builder,
    pub needs: &'a mut Needs,
    pub unpacked: &'a Unpacked,
    /// With `op_sel`, each element of an array has a binding of its own.
    pub bindings: Vec<(&'static str, Option<u32>, Binding)>,
    pub finish: Finish,
    pub half: usize,
    /// M0, if the program is only for this value of it.
    pub m0: Option<u32>,
    /// The values of variables, each with whether the row assigned it. A later one hides an earlier one of its key.
    pub known: Vec<(Key, Value, bool)>,
}

fn mistake(what: &str) -> Refusal {
    format!("has a mistake in its row, at `{what}`").into()
}

impl Compiler<'_> {
    pub fn run(mut self) -> Result<(), Refusal> {
        for text in statements(self.builder.row.code) {
            match Statement::parse(text).ok_or_else(|| mistake(text))? {
                Statement { left: Expression::Variable(variable), right: Some(right) } => {
                    self.assign(&variable, &right)?
                }
                Statement { left: Expression::Call(name, arguments), right: None } => self.control(name, &arguments)?,
                _ => return Err(mistake(text)),
            }
        }
        let assigned = Vec::from_iter(self.known.iter().copied().filter(|entry| entry.2));
        for (at, &(key, value, _)) in assigned.iter().enumerate() {
            if let Some((shape, binding, element)) = self.locate(key)? {
                let is_same = |entry: &&(Key, _, _)| entry.0.0 == key.0;
                if shape.count.is_some() && !assigned[..at].iter().any(|entry| is_same(&entry)) {
                    binding.clear(self.builder, assigned.iter().filter(is_same).count() as u32 * shape.element.width());
                }
                let finish = if key.0 == OPERANDS[0] { self.finish } else { Finish::default() };
                let lanes = self.lanes();
                self.needs.writes_memory |= key.0 == MEM;
                binding.write(self.builder, shape, element, value, finish, lanes);
            }
        }
        Ok(())
    }

    fn lanes(&self) -> u32 {
        wave_size(self.unpacked.operands.target)
    }

    fn control(&mut self, name: &str, arguments: &[Expression]) -> Result<(), Refusal> {
        self.needs.controls.extend(Control::find(name).ok_or_else(|| mistake(name))?.2);
        for argument in arguments {
            let value = self.evaluate(argument)?;
            let binding = Binding::from(Home::scalars(wave::BARRIER, 1));
            binding.write(self.builder, Type::Bits(32).into(), 0, value, Finish::default(), 1);
        }
        Ok(())
    }

    /// An assignment to `d[i]` is done for each element of `d`.
    fn assign(&mut self, variable: &Variable, right: &Expression) -> Result<(), Refusal> {
        let is_for_each = matches!(variable.element.as_deref(), Some(Expression::Variable(Variable { name: "i", .. })));
        let count = self.builder.row.shape(variable.name).count.filter(|_| is_for_each);
        for i in 0..count.unwrap_or(1) {
            self.define("i", i);
            let value = self.evaluate(right)?;
            let key = self.key(variable)?;
            self.known.push((key, value, true));
        }
        Ok(())
    }

    fn define(&mut self, name: &'static str, number: u32) {
        let value = self.builder.integer(number.into());
        self.known.push(((name, 0, 0), value, false));
    }

    fn key(&mut self, variable: &Variable) -> Result<Key, Refusal> {
        let mut number = |expression: Option<&Expression>| {
            let Some(expression) = expression else { return Ok(0) };
            let value = self.evaluate(expression)?;
            self.builder.program.constant(value.id).map(|number| number as u32).ok_or_else(|| mistake(variable.name))
        };
        Ok((variable.name, number(variable.element.as_deref())?, number(variable.displacement.as_deref())?))
    }

    /// `None` for a name of the row's own, such as `t`.
    fn shape(&self, name: &str) -> Option<Shape> {
        let row = self.builder.row;
        if OPERANDS.contains(&name) || row.declared(name).is_some() {
            let shape = row.shape(name);
            return Some(Shape { element: shape.element.on(self.builder.mode.processor), ..shape });
        }
        Some(Type::Bits(self.unpacked.special(name)?.1).into())
    }

    /// Where a variable's bits are, and which element there.
    fn locate(&mut self, (name, element, displacement): Key) -> Result<Option<(Shape, Binding, u32)>, Refusal> {
        let Some(shape) = self.shape(name) else { return Ok(None) };
        let found = self.bindings.iter().find(|it| it.0 == name && it.1.is_none_or(|own| own == element));
        // A short form has VCC where the long one has a third source.
        let special = if name == "c" && shape.element == Type::Mask { OpName::Vcc.text() } else { name };
        let (mut binding, element) = match (found, self.unpacked.special(special)) {
            (Some(&(_, own, binding)), _) => (binding, if own.is_some() { 0 } else { element }),
            (None, Some((home, _))) => (Binding { rest: Rest::Zero, ..home.into() }, 0),
            (None, None) => return Ok(None),
        };
        self.needs.leaves_registers |= !binding.displace(displacement, self.unpacked.operands.target);
        if let Home::Registers { is_vector: true, index, dwords } = binding.source.unwrap_or(binding.home) {
            self.needs.rows = self.needs.rows.max(index + dwords as usize);
        }
        Ok(Some((shape, binding, element)))
    }

    fn variable(&mut self, variable: &Variable) -> Result<Value, Refusal> {
        let name = variable.name;
        let key = self.key(variable)?;
        if let Some(&(_, value, is_assigned)) = self.known.iter().rfind(|entry| entry.0 == key) {
            return Ok(match self.shape(name).filter(|_| is_assigned) {
                Some(shape) => self.builder.cast(value, shape.element),
                None => value,
            });
        } else if let Some(constant) = CONSTANTS.iter().find(|row| row.0 == name) {
            return Ok(constant.2(self));
        } else if let Some(&modifier) = MODIFIERS.iter().find(|modifier| modifier.text() == name) {
            // A row that looks at `clamp` applies it itself.
            self.finish.clamps &= modifier != OpName::Clamp;
            return Ok(self.builder.integer(self.unpacked.number(modifier)));
        } else if let Some(m0) = self.m0.filter(|_| name == OpName::M0.text()) {
            return Ok(self.builder.integer(m0.into()));
        }
        let (shape, binding, element) = self.locate(key)?.ok_or_else(|| mistake(name))?;
        let lanes = self.lanes();
        let value = binding.read(self.builder, shape.element, element, lanes);
        self.needs.reads_memory |= name == MEM;
        self.known.push((key, value, false));
        Ok(value)
    }

    fn evaluate(&mut self, expression: &Expression) -> Result<Value, Refusal> {
        Ok(match expression {
            Expression::Integer(value) => self.builder.integer(*value),
            Expression::Float(value) => self.builder.float(*value),
            Expression::Variable(variable) => self.variable(variable)?,
            Expression::Call("sum", terms) => self.sum(&terms[0])?,
            Expression::Call(name, arguments) => {
                let arguments = self.evaluate_all(arguments)?;
                self.call(name, &arguments)?
            }
            Expression::Negate(inner) => {
                let value = self.evaluate(inner)?;
                self.builder.negate(value)
            }
            Expression::Binary(operator, sides) => {
                let sides = self.evaluate_all(&sides[..])?;
                self.builder.binary(*operator, sides[0], sides[1])
            }
            Expression::Choice(parts) => {
                let parts = self.evaluate_all(&parts[..])?;
                self.builder.choose(parts[0], parts[1], parts[2])
            }
        })
    }

    fn evaluate_all(&mut self, expressions: &[Expression]) -> Result<Vec<Value>, Refusal> {
        expressions.iter().map(|expression| self.evaluate(expression)).collect()
    }

    /// `j` counts through the elements of `b`, or of `a` if there is no such array.
    fn sum(&mut self, term: &Expression) -> Result<Value, Refusal> {
        let row = self.builder.row;
        let mut total = None;
        for j in 0..row.shape("b").count.or(row.shape("a").count).unwrap_or(0) {
            self.define("j", j);
            let value = self.evaluate(term)?;
            total = Some(total.map_or(value, |total| self.builder.binary(Operator::Add, total, value)));
        }
        total.ok_or_else(|| mistake("sum"))
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Refusal> {
        if let Some(function) = functions::find(name) {
            return Ok(function.2.call(self.builder, arguments));
        } else if let Some(to) = Type::parse(name) {
            return Ok(self.builder.cast(arguments[0], to));
        }
        let Some(Statement { left: Expression::Call(_, parameters), right: Some(body) }) =
            row::definition(name).and_then(Statement::parse)
        else {
            return Err(mistake(name));
        };
        let outside = self.known.len();
        for (parameter, &value) in parameters.iter().zip(arguments) {
            let Expression::Variable(parameter) = parameter else { return Err(mistake(name)) };
            self.known.push(((parameter.name, 0, 0), value, false));
        }
        let value = self.evaluate(&body);
        self.known.truncate(outside);
        value
    }
}

impl Finish {
    pub fn of(unpacked: &Unpacked, row: row::Row) -> Self {
        let clamps = unpacked.number(OpName::Clamp) != 0 && !row.has(Remark::Unclamped);
        let is_scaled = !row.has(Remark::Unscaled) && row.shape("d").count.is_none();
        Self { omod: if is_scaled { unpacked.number(OpName::Omod) as u32 & 3 } else { 0 }, clamps }
    }
}
