mod steady;
