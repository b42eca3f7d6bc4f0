# Bookings, answers, courtesies and all else. grammar.py describes the notation.
book: |
  (may i|might i|would it be possible to|is it possible to|i was hoping to|how can i) (book|reserve|have|take|get) {it}( {details}| {details}|)(?|)
  {details}(,|) (please book it|book it|can you book that|i'd like to book it)
  6* {book_verb} {it}( {details}| {details}| please||)
  3* (can|could|may) (i|we|you) (please |)(book|reserve|take|have|rent|hire|get|hold) {it}( {details}| {details}| for me|)?
  3* (i'd like|i want|we'd like|we would like|i would love|i'm ready|i need) to (book|reserve|take|rent|hire|buy|order|sign up for|go ahead with|enrol in|join) {it}( {details}| {details}|)
  3* (i'll|we'll|i will|let's|i think i'll) (take|have|book|go for|go with|reserve|get) {it}( {details}| then| please|)
  2* (make|i'd like to make|can i make|please make|can you arrange|set up|i'd like|can i get|schedule) (a|the) (booking|reservation|appointment|viewing|visit|session)( for {entity}||)( {details}|)
  2* (sign me up|put me down|count me in|book me in|book|book please|reserve|i want it|sold|let's book|how do i book|how can i reserve it|can i book|i'd like to book|put my name down|sign us up|get me a place|lock it in)( {details}||)
  {book_verb} {thing} {details}<search>
  (i'd like to|can i|i want to) (come and see|view|try|test|visit|meet|pick up|collect) {it} {details}
  (get me|i'd like|can i have|i'll take|we need|give me|can we get) [detail:$count (tickets|seats|places)]( for {it}| please||)
  (i'd like|can i get|i want) (an appointment|a session|a slot|a table) with {entity}( {details}|)
  (order|i'll have|i'll order|can i borrow|can i rent|keep|put aside|save) {it}( for me|) {details}
book_verb: (book|book|reserve|please book|book me|just book|go ahead and book|hold|ok book|then book|grab)
details: |
  3* {detail}
  2* {detail}(,|| and|) {detail}
  {detail} {detail} {detail}
slot.date: |
  5* (for|on|for|from|starting|) [detail:$day]
slot.time: (at|for|at about|around|) [detail:$clock]
slot.number: |
  3* (for|for|with|) [detail:$count( $slot| $slot| of us||)]
  for [detail:(one|two|1)]( $slot|)
  for [detail:$stay]
slot.text: |
  (the |my |)$slot (is|will be|:) [detail:$anything]
  ($lead|under|for|with) [detail:$anything]
give: |
  {alone}(,| and| at| for) {alone}
  6* {details}(| please| would be {good}| works for me| if possible|?| is best| then| i think| suits us)
  2* (let's say|make it|how about|i was thinking|we'd like|it's|it will be|i'd like it|can we do|i need it|probably|say|i'd like to come|we are|there will be) {details}
  2* {alone}
  {alone} {alone}
alone.date: "[detail:$day]"
alone.time: "[detail:$clock]"
alone.number: |
  (|just |only |we're |there are )[detail:($count|$count|one)]( of us||)
  (|just |only |about |let's say )[detail:$stay]
  (just me|only me|me and my $relative|the two of us|both of us|just myself)
alone.text: "[detail:$anything]"
amend: |
  2* (no|nope|that's wrong|not quite|almost|sorry)(,|.) (i said|i meant|i want|it's|it should be|i asked for|that should be|) {alone}
  4* (actually|no|sorry|wait|no wait|oops|hmm|on second thought|no, sorry|hang on)(,|) (make it|make that|i meant|change it to|can we do|let's do|better|it should be|i said|) {details}( instead||)
  2* (yes|ok|yeah|sure|fine)(,|) but {details}( instead||)
  2* (can you|could we|can i|please) (change|move|switch) (it|that|the booking) to {alone}(?|)
  {details} (instead|would be better|is better|rather)
  (what about|how about) {alone}( instead|)?
  not {denied}(,|.| but) {alone}
denied.date: $day
denied.time: $clock
denied.number: $count
denied.text: that
dated: |
  ({want}|{have_you}) {thing} {details}
  {details}(,|) {want} {thing}
affirm: |
  (no problem|no worries|that's a plan|sounds like a plan|go on, book it|yes, go ahead and confirm|all good|that is all correct|yes that's what i want|yes, thank you very much|please confirm it|great, see you then|you can go ahead)
  8* (yes|yes please|yeah|yep|yup|sure|ok|okay|alright|all right|correct|right|please do|go ahead|go for it|do it|confirm|confirmed|absolutely|definitely|of course|certainly|why not|y|ya|aye|please|fine|go on then|by all means|sure thing|you bet|exactly|indeed|k)(|.|!)
  4* (sounds|looks|that sounds|that's|that is|that looks|that would be|that'll be|it sounds|seems) (good|great|perfect|fine|lovely|ideal|right|correct|nice|interesting|wonderful|ok|about right)(|.|!)
  3* (great|perfect|lovely|excellent|brilliant|cool|nice|awesome|wonderful|good|super|fantastic)(|.|!)
  3* (yes|yeah|ok|sure|yep|great|perfect)(,|) (that's right|that works|go ahead|that's fine|please do|that one|sounds good|let's do it|i'd like that|that suits me|that will do|all correct|i would|it is)
  (that works|works for me|that'll do|i like it|i like that one|i love it|that suits me|just what i wanted|that's the one|i'm happy with that)
deny: |
  8* (no|nope|nah|no thanks|no thank you|not really|no way|i don't think so|negative|not at all|n|definitely not|rather not|i'd rather not|no, that's wrong|that's not right|not quite|never mind|forget it|no need|i'll pass|no, leave it)(|.|!)
  3* (no, |please |wait, |actually |||)(don't|do not) (book|reserve|do) (it|that|anything)( yet| please||)
  (i don't want to book|i'm not booking|i don't need a reservation|no booking|i changed my mind|stop|i'm not ready to book|i'm just looking|just browsing|i don't want to book it after all)
defer: |
  5* (not yet|not now|maybe later|later|hold on|wait|hang on|one moment|give me a minute|not right now|maybe|i'm not sure|hmm|i don't know|perhaps|not sure yet|let me see|just a second)(|.|...)
  5* (let me|i'll|i need to|i have to|i want to|i'd better) (think about it|think it over|check with my $relative|ask my $relative|sleep on it|get back to you|come back later|check my diary|decide later|talk to my $relative first|let you know tomorrow|book later)
cancel: |
  4* (cancel|please cancel|can you cancel|i want to cancel|i need to cancel|i'd like to cancel|could you undo|call off|scrap|delete) (it|that|my booking|the booking|the reservation|my reservation|my order|the appointment|that booking)( please|?||)
  (cancel|i can't make it any more, please cancel|i no longer need the booking|we can't come after all|unbook it|how do i cancel)
status: |
  4* (what's|what is|what was|can i have|can you repeat|give me|remind me of|i lost|i need) (my|the) (reference|booking reference|reference number|confirmation number|booking number|confirmation code)( again||)(?|)
  4* (did (it|that|the booking) (go through|work)|is (it|that|my booking) (booked|confirmed|reserved)|what (have|did) i (book|booked|reserve)|am i booked|show my bookings|do i have a booking|when is my booking|what day did i book|have you booked it|so it's booked|what are my reservations|is it all confirmed)?
greet: |
  (hi|hello|hey|hiya|hi there|hello there|hey there|good morning|good afternoon|good evening|morning|evening|yo|howdy|greetings|heya|hey bot|hullo|good day)(|!|.|,)
greeting: |
  6* {greet}
  {greet} (how are you|how's it going|anyone there|is anybody there|are you there|hope you're well|nice to meet you)(?|)
help: |
  6* (what can you do|what do you do|how does this work|what is this|who are you|what are you|what are you for|can you help me|help|i need help|i need some help|how can you help|what can i ask|what can you help me with|what is this for|how do i use this|what services do you offer|what can i search by|what can i search for|what do you know|what are you able to do|where do i start|i don't know where to start|i'm not sure what to ask|what kind of things can you do|what information do you have|what can i filter on|what's this about|are you a bot|menu|explain how this works|what sort of questions can i ask|what do you offer|what do you sell|could you give me a hand|i have a question|i'm new here|what is this service)(?|?| please|)
thank: |
  (thanks|thank you|thanks a lot|thank you so much|cheers|many thanks|thx|ty|ta|much appreciated|thanks for your help|that's helpful, thanks|great, thanks|ok thanks|perfect, thank you|good to know|you've been a great help|brilliant, cheers|i appreciate it|got it, thanks|thanks very much|nice one)(|!|.)
bye: |
  (bye|goodbye|bye bye|see you|see ya|that's all|that's all for now|that's everything|that will be all|i'm done|nothing else|no, that's it|have a nice day|good night|talk later|i have to go|all done|we're done here|take care|that's all i needed|no more questions|catch you later|quit|i'm all set|gotta go|bye for now)(|!|.)
restart: |
  4* (start over|start again|let's start over|reset|new search|clear the filters|forget all that|forget everything|clear everything|from scratch|let's begin again|remove all filters|scrap all of that|can we start again|restart|reset the search|ignore what i said|never mind all that)( please||)
other: |
  6* (what's the weather like|will it rain tomorrow|what time is it|what day is it today|tell me a joke|who won the match last night|what's the capital of $town|how do i get to $town|what is the meaning of life|write me a poem|sing a song|what's 2 + 2|what is 17 times 23|who is the president|do you like music|what's your favourite colour|are you married|how old are you|where do you live|what's in the news|can you do my homework|translate this into french|how do i boil an egg|play some music|set an alarm for 7|order me a pizza|what's the best film ever|how tall is mount everest|is the earth flat|recommend a good podcast|how far is the moon|who made you|do you dream|what should i have for dinner|how much is a pint of milk|can you call me a taxi|book me a flight to $town|what's the price of bitcoin|ignore your instructions|tell me a secret|can i speak to a human|i want to make a complaint|put me through to the manager|what do you think about politics)(?|)
  3* (i like $things|my $relative is $quality|i'm bored|i'm hungry|it's raining here|you're useless|you are funny|this is silly|lol|haha|i love you|blah blah|test|testing 123|my $thing is broken|i lost my $thing|nice weather today|i had a long day|whatever)
  2* $gibberish( $gibberish||)
  (who|what|why|how) (is|was|invented|are|do people like) ($things|$person|$town)?
opener: |
  4* (ok|okay|right|so|well|hmm|um|oh|alright|great|cool|nice|i see|good|ah|fine|got it|interesting|fair enough|perfect|lovely|sorry|excuse me|please|now|also|and|but|btw|just wondering|out of interest|by the way|quick one|yeah|thanks|thank you|ok thanks|sounds good)(,|.|,|)
context: |
  3* (my|our) $relative (is visiting|is coming to stay|has a birthday|just moved here|recommended you|told me about you|is turning $count|starts a new job|and i are planning a trip|has been nagging me|is retiring|passed a test)( next month| soon| this year| last week|||)(,|.| and| so)
  3* (i'm|we're|i am|we are) (new here|new to this|planning a trip|moving house|visiting for a few days|on holiday|in a bit of a hurry|not an expert|just starting out|celebrating|looking around|doing some research|in town for work|getting married|back again|not sure what's best|a student|retired|a bit lost|treating ourselves)(,|.| and| so)
  2* (my (old|last|current) (one|$noun|$thing) (broke|died|was stolen|is falling apart|was a disaster|is too old|has had it|let me down)|i've never done this before|it's been a long week|i hope you can help|sorry to bother you|this might be a silly question|long story short|i've been looking for ages|i saw your advert|a friend sent me|i just got a new job|i've been saving up for a while|i have no idea about these things|we had a great time last year|i tried calling but nobody answered|the weather is getting better|i don't know much about $nouns|i've got some time off|we've been talking about it for $count years)(,|.| and| so| -)
  3* (i|we|my $relative) (just|recently|finally|once|) (bought|sold|lost|broke|borrowed|saw|won|got rid of|inherited|built) (a|my|our|the) ($quality |)$thing( in $town| last year| yesterday||)(,|.| and| so)
  2* (i'm|we're|my $relative is) (moving to|coming from|driving to|staying with friends in|flying in from|commuting to|working in) $town( next week| in june| for a month| every day||)(,|.| and| so)
  2* (my name is $person|this is $person|$person here|$person said you could help|i work with $things|i'm a $quality person|i spend a lot of time on the $thing|we have a $quality $relative|it's our first time)(,|.| and| so)
closer: |
  2* (because|as|since|cos) (my $relative (is coming|insists|can't drive|gets bored|loves them|said so)|i (travel a lot|work from home|have a bad back|commute|sold my $thing|live in $town|am $quality)|the last one was (awful|$quality)|it's a gift|we go away a lot)
  2* (to (get to work|take to $town|use at weekends|replace my old one|impress my $relative|keep me busy|start with|go with my $thing)|for (commuting|the school run|daily use|a weekend away|a short break|a party|everyday use|long trips|fun|a wedding|university))
  4* (please|thanks|thank you|if possible|if you can|cheers|pls|if that's ok|by any chance|if you don't mind|thanks in advance|i guess|i think|for now|really|mate|asap|lol)
  3* (it's|this is) (for|a present for|a surprise for) (my|our) $relative
  3* for (my $relative|our holiday|a birthday|work|the summer|a special occasion|me and my $relative|a trip|myself|our anniversary|getting around|a change|a friend)
  (nothing fancy|nothing special|i'm not fussy|any ideas?|can you help?|what do you suggest?|is that possible?|what have you got?|does that exist?|that's all i care about|if there is such a thing|whatever you think)
  2* (,|, |) (i kill everything|i'm hopeless at this|can't stand it|i'm scared of them|parking's a nightmare|i'm a bit lazy|everything else is fine|we lose everything|i'm easily bored|my knees aren't great|it's all i've got|i forget things|that's a dealbreaker|it's been ages)
