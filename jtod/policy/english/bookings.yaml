# What a normalised message plainly says of a booking.
# patterns.yaml describes the notation.
bookings:
  phrases:
    booking: |
      (?<!\ba )(?<!the )(?<!any )(?<!this )(?<!that )book|booking|reserve|reservations?|(?:'ll
      |will) take|take (?:it|that|this)|(?:rent|hire|order|buy|confirm) (?:it|that|this|them)
      |sign \w+ up|enroll?|go ahead|try again|table for|(?:\d+|a) (?:ticket|seat)s?
    negation: |
      no|not|n't|dont|never|without|cancel|hold off|wait|stop|skip|forget|unnecessary|later|myself
      |ourselves
    hedge: |
      before|whether|might|maybe|perhaps|how (?!about)\w+|what|when|why|if i|if we|do i|do we|did
      |have you|was|is it|is my|is the
    cancelling: |
      cancel|unbook|call (?:it|that) off|undo
    not_now: |
      not|n't|dont|never|no need|later|if
    leaving: |
      bye|goodbye|hold (?:on|off)|leave it
    put_off: |
      think (?:about it|it over)|(?:need|have|want) to think|let me (?:think|check|ask)|(?:check
      |talk|speak) (?:with|to) (?:my|the)|ask my|get back to you|call (?:you )?back|let you know
      |sleep on it|(?:'ll|will) pass
    about_booked: |
      (?:my|the|our|a|booking) (?:ref|references?|confirmation)|reference (?:number|code)
      |^(?:reference|ref|confirmation)|(?:booking|order|reservation) (?:number|code|id|status)
      |(?:go|gone|went) through(?= [?.]|$| ok| all)|did (?:it|that|the booking) work|what (?:have
      |did) (?:i|we|you) (?:book|reserve)e?d?|(?:my|our) (?:bookings|reservations)|(?:is|was|am
      |are) (?:it|that|i|we|my \w+) (?:still )?(?:booked|confirmed|reserved)
    another: |
      (?:another|a different|other) (?:one|option|choice|place|suggestion)s?
      |something (?:else|different)|what else (?:is there|do you have|have you)
    book_it: (?:book|reserve) (?:it|that|this)
    of_a_booking: (?:book|reserv|confirm|ref|order)\w*|through
    amending: actually|instead|rather|change|move|make it|meant|(?:how|what) about|no|not
  verbatim:
    clause_end: |
      [ ](?:[,.;:!?-]+|but|just|so|and)(?= )
    no: |
      ^(?:actually |oh |yeah |please )?(?:no(?! preference| particular)|nope|nah|not|never mind
      |later|do n't)\b|\b(?:cancel|stop|(?<!n't )(?<!cannot )wait|forget|(?:rather|better) not
      |changed my mind)\b
    retraction: |
      (?:actually |oh )?(?:no|no wait|wait|never mind|not yet|do n't|do not)
    how_to: |
      \bhow (?:do|can) (?:i|we) cancel\b
