"""The page with the owner's own words."""
