# Templates for the synthetic example. Of each of the user's lists, the last template is kept
# for the test split and the one before it for dev. {thing} is "bike" or "cabin".
user:
  bike:
    ask_both:
      - I need a {sort} bike with at least {size} gears.
      - Do you have a {sort} bike with {size} gears or more?
      - Find me a bike with at least {size} gears. It should be a {sort} bike.
      - I'd like to rent a {sort} bike, {size} gears minimum.
      - Hello, a {sort} bike with no fewer than {size} gears, please.
      - Could I get a {sort} bike that has {size} gears at the least?
      - We are after a {sort} bike, and it must have at least {size} gears.
    ask_sort:
      - A {sort} bike, please.
      - I am looking for a {sort} bike.
      - Can I rent a {sort} bike here?
      - Hi, do you have any {sort} bikes?
      - What have you got in the way of a {sort} bike?
      - My friend wants to hire a {sort} bike.
    ask_vaguely:
      - I want to rent a bike.
      - Can you help me find a bike?
      - Hello, I need a bike.
      - Do you hire out bikes?
      - We would love to have a bike while we are here.
    give_sort:
      - A {sort} bike.
      - I prefer {sort}.
      - It should be a {sort} one.
      - Make it {sort}, please.
      - I was thinking of a {sort} bike.
    change_sort:
      - Actually, I would rather have a {sort} bike.
      - How about a {sort} bike instead?
      - Let's try a {sort} one.
      - I changed my mind. A {sort} bike, please.
      - On second thought, is there a {sort} bike?
      - Sorry, switch that to a {sort} bike.
    lower_size:
      - Then at least {size} gears will do.
      - How about {size} gears?
      - Try {size} gears or more.
      - Fine, I can manage with {size} gears.
      - In that case {size} gears would be enough.
  cabin:
    ask_both:
      - I need a cabin by the {sort} with at least {size} beds.
      - Do you have a cabin with {size} beds or more near the {sort}?
      - Find me a {sort} cabin. We need at least {size} beds.
      - I'd like to stay near the {sort}, in a cabin with {size} beds minimum.
      - Hello, a cabin at the {sort} with no fewer than {size} beds, please.
      - Could we get a cabin that has {size} beds, close to the {sort}?
      - We are after a cabin beside the {sort}, and it must have at least {size} beds.
    ask_sort:
      - A cabin by the {sort}, please.
      - I am looking for a cabin near the {sort}.
      - Can I stay in a {sort} cabin?
      - Hi, do you have any cabins at the {sort}?
      - What have you got in the way of a cabin close to the {sort}?
      - My family wants a cabin beside the {sort}.
    ask_vaguely:
      - I want to rent a cabin.
      - Can you help me find a cabin?
      - Hello, I need a cabin to stay in.
      - Do you let cabins?
      - We would love to have a cabin for our holiday.
    give_sort:
      - By the {sort}.
      - I prefer the {sort}.
      - It should be near the {sort}.
      - Somewhere close to the {sort}, please.
      - I was thinking of the {sort}.
    change_sort:
      - Actually, I would rather stay by the {sort}.
      - How about the {sort} instead?
      - Let's try near the {sort}.
      - I changed my mind. A cabin at the {sort}, please.
      - On second thought, is there one by the {sort}?
      - Sorry, switch that to the {sort}.
    lower_size:
      - Then at least {size} beds will do.
      - How about {size} beds?
      - Try {size} beds or more.
      - Fine, we can manage with {size} beds.
      - In that case {size} beds would be enough.
  any:
    ask_name:
      - Do you have a {thing} called {name}?
      - Tell me about the {thing} named {name}.
      - I am looking for {name}, the {thing}.
      - Is the {thing} {name} one of yours?
      - A friend recommended a {thing} called {name}.
    price:
      - How much is it?
      - What is the price?
      - What does it cost?
      - Can you tell me the price, please?
      - How much would I pay for that?
      - And how much does that one cost?
    depot:
      - Where do I pick it up?
      - Which depot has it?
      - Where can I collect it?
      - Tell me the depot, please.
      - Where is it kept?
      - Where should I go to collect that one?
    phone:
      - What is the phone number?
      - Can I have their phone number?
      - How do I call them?
      - Give me the phone, please.
      - Is there a number to call?
      - I will need a phone number for that one.
    book:
      - Please book it.
      - I'll take it.
      - Can you reserve it for me?
      - Good, I want to book that one.
      - Go ahead and make a booking.
      - Lovely, let's reserve that.
    book_day:
      - Book it for {day}, please.
      - I'll take it on {day}.
      - Can you reserve it for {day}?
      - Great, I want to book that one for {day}.
      - Go ahead and make a booking for {day}.
      - Lovely, let's reserve that for {day}.
    give_day:
      - "{day}, please."
      - On {day}.
      - I need it on {day}.
      - Make it {day}.
      - "{day} would suit us."
    bye:
      - Thanks, that's all.
      - Thank you, goodbye.
      - That is everything I need.
      - Great, bye!
      - No more questions, thanks.
      - Many thanks for your help.

system:
  bike:
    request_sort: ["What kind of bike would you like?"]
    none: ["Sorry, we have no {sort} bike like that. Shall I look for another?"]
    one: ["{name} is the {sort} bike for you."]
    several: ["We have {count} such bikes. I recommend {name}."]
    named: ["Yes, {name} is one of our {sort} bikes."]
    price: ["It costs {price} a day."]
    depot: ["You can pick it up at {depot}."]
  cabin:
    request_sort: ["Which area would you like to stay in?"]
    none: ["Sorry, we have no cabin like that by the {sort}. Shall I look for another?"]
    one: ["{name} by the {sort} would suit you."]
    several: ["We have {count} such cabins. I recommend {name}."]
    named: ["Yes, {name} is our cabin by the {sort}."]
    price: ["It costs {price} a night."]
    phone: ["The phone number is {phone}."]
  any:
    request_day: ["For which day?", "Which day would you like it?"]
    booked:
      - It is booked for {day}. Your reference is {reference}.
      - Done, it is yours on {day}. Your reference is {reference}.
    bye: [You are welcome. Enjoy your stay!, Thank you. Goodbye!]
