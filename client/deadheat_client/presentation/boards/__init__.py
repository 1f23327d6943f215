"""What is read across a room: tables, brackets and podiums, and the rest of TV mode. Each is data, and a drawing."""
