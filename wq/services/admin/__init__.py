"""What the operator does, through `wq admin`."""
