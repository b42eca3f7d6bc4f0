# How people agree to a read-back, and how they do not. The text has no apostrophes.
# patterns.yaml describes the notation.
agreement:
  parts:
    good: |
      good|great|fine|perfect|lovely|excellent|wonderful|fantastic|brilliant|super|superb|ideal
      |awesome|amazing|cool|nice|grand|splendid|terrific|marvell?ous|sweet|fab|fabulous|ace|neat
      |fun
    it: |
      (?:it|that|this|them|me|us)
    yes: y+e+[sa]+h*|ye+p+|yu+p+
  phrases:
    yes: "@yes"
    # These mean yes even if a remark follows.
    clear: |
      @yes|y|ye|yah?|yeh|yse|yess?ir|aye|si|oui|ja|uh huh|mm? ?hm+
      |affirmative|(?:for )?sure(?: thing)?|surely|certainly|absolutely|definitely|def|totally
      |indeed|exactly|precisely|of course|by all means|you bet|why not|gladly|with pleasure
      |agreed?|approved?|(?:i )?accept(?:ed)?|correct|go (?:right )?ahead|go for it|go on|proceed
      |confirm(?:ed|ing)?(?! the (?!booking|reservation|order))|carry on|(?:lets|let us) (?:do @it
      |go(?: ahead| for it| with @it)?)|please do|do (?:it|that|so)|make it (?:so|happen)|(?:thats
      |that is|youre|you are) (?:right|it|the one)|you got it|(?:its |it is )?a deal|deal|sold
      |count @it in|spot on|100 percent|(?:im|i am|were|we are) in
    # These mean yes only if nothing else is said: "OK, bye" is none.
    mild: |
      @good|o+k+(?:a+y|ey|ie)?(?: dok(?:ey|ie))?|k+|al+ ?right(?:y)?|right(?:o)?|very well|roger
      |no (?:problems?|probs?|worries|objections?|changes?(?: needed)?)|not a problem|(?:cant
      |cannot|can not|ca nt) wait|(?:will|would|should|thatll|itll) (?:do|work|suit)|works?|suits?
      |a plan|in order|happy|(?:love|like) (?:@it|to$)|^done$|bingo|acceptable|naturally|obviously
      |nailed it|what (?:i|we) (?:want(?:ed)?|need(?:ed)?|asked for|said)|(?:you may|you can)$
      |i do$|i would$|go$|see you (?:then|there|(?:on |at )?it)
    does_book: |
      book|reserve|(?:make|complete|place|finali[sz]e) (?:the|that|my|a) (?:booking|order
      |reservation)|(?:take|rent|hire|buy|order|get|finali[sz]e) (?:it|that|this|them)|(?:ill|will
      |well) (?:take|have)|sign @it up|lock @it in|put @it down|set @it up
    does_cancel: |
      cancel|call @it off|(?:remove|delete|drop|scrap) @it
    # These agree to a booking, and so not to its cancelling.
    keeps: |
      see you|(?:love|like) @it$|wait|happy|works?|suits?|no changes?|in$|deal|sold
    thanks: |
      thank(?:s| you| u)?(?: (?:so|very) much| a lot| a million| again)?(?: for (?:the
      |your) help)?|many|thx|ty|ta|cheers|(?:much |i )?appreciated?|please|pls|plz|kindly
      |if (?:you|u) (?:would|could|can|will|please|dont mind|do not mind|wouldnt mind)|if possible
    farewell: |
      good ?bye|bye|good (?:night|day|morning|afternoon|evening)|see you(?: soon| later)?$
      |have a (?:good|nice|great|lovely|wonderful) (?:day|one)|(?:thats|that is|that will be
      |thatll be) (?:all|everything)(?: for (?:today|now))?$
    # In these "one" is no count. "A room" may be a wish for something else.
    pronoun: |
      (?:that|this|the) one|(?:the|my|our) (?:table|room|tickets?|seats?)
    # Made of harmless words, but a polite no or another count.
    no_yes: |
      (?:im|i am|were|we are) (?:all )?(?:good|fine|ok|okay|all ?right)$|just (?:for )?me|(?:i
      |we) can (?:book|reserve|do)|(?:im|i am) sure (?:it|that|you)|for (?:my|our) reference
    doubt: |
      no|nope|nah|not|never|cannot|(?:do|does|did|is|are|was|were|ca|wo|have|has|[cw]ould
      |should)nt|but|though|although|however|except|unless|if|only|provided|providing|assuming
      |as long|once|when|until|after|before|first|later|yet|wait|hold|hang|stop|cancel|forget
      |instead|rather|actually|change|switch|swap|make|move|mean|meant|wrong|mistake|maybe|perhaps
      |might|probably|possibly|think|ask|check|consider|decide|let|too \w+|other|another|different
      |else|cheaper|or|without|kidding|joking|myself|elsewhere|expensive|which|(?:how|what) about
      |prefer|should|possible|available|any|ones?|more|less|better|bigger|smaller|larger|options?
      |alternatives?
    # For another thing. "My son is coming too" and "I also need a seat" change the order.
    further_wish: |
      (?:need|want|like|looking for|find|book|get)(?: me| us| to find| to book)? (?:an?
      |some)(?! (?:second|third|extra|additional|seat|ticket|table|room|bed|space|place for)\b)
    receipt: |
      reference|confirmation
    also: |
      also|as well|too$
    pleased: |
      ^(?:i|im|ill|we|well|my|our|it|its|itll|that|thats|this|you|youve|youre
      |looking)\b.*\b(?:@good|loves? (?:it|that|this)|enjoy|happy|glad|excited|thrilled|delighted
      |forward|help(?:ful)?)
  verbatim:
    opinion: |
      \bi think (?=(?:that|thats|it|its|this) )
    request: |
      ^(?:(?:and|so|please|yes|ok) )*(?:can|could|would|will|why not)\b
    asks: |
      ^(?:and |so |but )?(?:is|are|am|does|was|did|should|shall|do (?:i|we|you))\b
    # It trails off, or only takes note.
    hesitation: |
      (?:\.\.|…|\b(?:and|u+m+)\W{0,3})\s*$|^(?:(?:oh|ah)\W+(?:right|ok|okay)|yeah right)\W*$
    inquiry: |
      (?:(?:and|also|so|oh|then|now) )*(?:what|whats|where|wheres|how (?:much|many|long|far|do)|is
      |are|does|(?:(?:can|could|would|will) you )?(?:also )?(?:send|give|tell)|(?:can|could
      |may) (?:i|we) (?:also )?(?:get|have) (?:the|its|their|my|a reference))\b
    clause: |
      ([^,.;:!?()–—]+)([,.;:!?()–—]*)
    unmarked_end: |
      (?i) - | (?=and (?:i|can|could|what|send|give|tell) )
    # "So Friday?"
    checking: (?:right |ok |okay )?so (?:it|that)
