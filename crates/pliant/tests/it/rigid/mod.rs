mod filtering;
mod joints;
mod refusals;
mod shapes;
mod sleep;
mod steady;
