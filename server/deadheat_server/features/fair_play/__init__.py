"""Fair play and moderation: the audit for machine play, reports, holds, bans and the moderator's page."""
