"""MultiWOZ 2.0 and 2.1, prepared as MTTOD (Lee, 2021) and DAMD (Zhang et al., 2020) do."""
